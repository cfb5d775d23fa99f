/* Breaks EVENT-WAIT-BINDS-AT-CALL.
 * A wait is attached to the next command, with the record that the event has by then. */
#include "mutant.h"

void offloadStreamWaitEvent(void* stream, void* event) { *state_of(stream) = event; }

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  if (*state_of(stream)) REAL(offloadStreamWaitEvent)(stream, *state_of(stream));
  *state_of(stream) = NULL;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}
