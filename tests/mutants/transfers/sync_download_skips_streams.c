/* Breaks SYNC-CALLS-FOLLOW-STREAMS.
 * The stream-less download waits for its internal queue alone. */
#include "mutant.h"

void offloadMemcpyDtoH(void* to, const void* from, size_t size) {
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, offload_side_stream());
  REAL(offloadStreamSynchronize)(offload_side_stream());
}
