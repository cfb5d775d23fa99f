/* Breaks EVENT-WAIT-BINDS-AT-CALL.
 * A wait is attached to the next command, with the record that the event has by then. */
#include "mutant.h"

void offloadStreamWaitEvent(void* stream, void* event) { *note_on(stream) = event; }

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  if (*note_on(stream)) REAL(offloadStreamWaitEvent)(stream, *note_on(stream));
  *note_on(stream) = NULL;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}
