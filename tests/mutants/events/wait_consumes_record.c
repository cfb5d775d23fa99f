/* Breaks EVENT-SERVES-MANY-WAITERS.
 * Events are binary semaphores, which the first wait resets. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  *note_on(event) = event;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  if (*note_on(event)) REAL(offloadStreamWaitEvent)(stream, event);
  *note_on(event) = NULL;
}
