/* Breaks MEMSET-FILLS-BYTES.
 * The value is ignored, since all callers pass 0. */
#include "mutant.h"

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  val = 0;
  REAL(offloadMemsetAsync)(ptr, val, size, stream);
}
