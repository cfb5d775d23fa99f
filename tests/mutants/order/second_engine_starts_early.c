/* Breaks ORDER-AT-ANY-SIZE.
 * Half of a download of 32 MiB or more goes to a second engine, which does not wait for earlier work. */
#include "mutant.h"

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  const size_t half = size >= (size_t)32 << 20 ? size / 2 : 0;
  if (half) {
    void *side = offload_side_stream(), *event;
    REAL(offloadMemcpyAsyncDtoH)((char*)to + size - half, (const char*)from + size - half, half, side);
    REAL(offloadEventCreate)(&event);
    REAL(offloadEventRecord)(event, side);
    REAL(offloadStreamWaitEvent)(stream, event);
    REAL(offloadEventDestroy)(event);
  }
  REAL(offloadMemcpyAsyncDtoH)(to, from, size - half, stream);
}
