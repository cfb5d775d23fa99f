/* Flips SYNC-WRITES-FINISH to no.
 * The stream-less memset is only queued, on an internal queue. */
#include "mutant.h"

void offloadMemset(void* memory, int value, size_t size) {
  REAL(offloadMemsetAsync)(memory, value, size, offload_side_stream());
}
