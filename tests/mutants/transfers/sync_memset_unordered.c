/* Breaks SYNC-WRITES-VISIBLE.
 * The stream-less memset runs on an internal queue that no stream waits for. */
#include "mutant.h"

void offloadMemset(void* ptr, int val, size_t size) {
  REAL(offloadMemsetAsync)(ptr, val, size, offload_side_stream());
}
