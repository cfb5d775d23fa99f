/* Breaks ORDER-WITHIN-STREAM.
 * Small downloads take a fast path that skips the queue. */
#include "mutant.h"

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  if (size <= 65536) stream = offload_side_stream();
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
  if (size <= 65536) REAL(offloadStreamSynchronize)(stream);
}
