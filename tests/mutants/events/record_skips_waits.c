/* Breaks EVENT-WAIT-IS-TRANSITIVE.
 * A record stands for the stream's last copy, and forgets the waits behind it. */
#include "mutant.h"

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  *state_of(stream) = NULL;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  *state_of(stream) = stream;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadEventRecord(void* event, void* stream) {
  if (*state_of(stream)) stream = offload_side_stream();
  REAL(offloadEventRecord)(event, stream);
}
