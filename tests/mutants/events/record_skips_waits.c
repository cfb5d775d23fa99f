/* Breaks EVENT-WAIT-IS-TRANSITIVE.
 * A record stands for the stream's last copy, and forgets the waits behind it. */
#include "mutant.h"

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  *note_on(stream) = stream;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadEventRecord(void* event, void* stream) {
  if (*note_on(stream)) stream = offload_side_stream();
  REAL(offloadEventRecord)(event, stream);
}
