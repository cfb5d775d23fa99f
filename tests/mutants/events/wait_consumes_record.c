/* Breaks EVENT-SERVES-MANY-WAITERS.
 * Events are binary semaphores, which the first wait resets. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  *state_of(event) = event;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  if (*state_of(event)) REAL(offloadStreamWaitEvent)(stream, event);
  *state_of(event) = NULL;
}
