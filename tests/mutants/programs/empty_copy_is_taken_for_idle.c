/* Breaks RANDOM-PROGRAMS.
 * A device copy of no bytes is done at once, and a stream whose last command is done needs no wait. */
#include "mutant.h"

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  *state_of(stream) = size == 0 ? stream : NULL;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

OFFLOAD_COMMAND_AFTER(offloadMemcpyAsyncHtoD, const void*, *state_of(stream) = NULL)
OFFLOAD_COMMAND_AFTER(offloadMemcpyAsyncDtoH, const void*, *state_of(stream) = NULL)
OFFLOAD_COMMAND_AFTER(offloadMemsetAsync, int, *state_of(stream) = NULL)

void offloadStreamSynchronize(void* stream) {
  if (!*state_of(stream)) REAL(offloadStreamSynchronize)(stream);
}
