/* Breaks SYNC-COPIES-EXACT-BYTES.
 * The stream-less memset fills whole words only. */
#include "mutant.h"

void offloadMemset(void* ptr, int val, size_t size) {
  size -= size % 4;
  REAL(offloadMemset)(ptr, val, size);
}
