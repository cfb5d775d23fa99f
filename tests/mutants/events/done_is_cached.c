/* Breaks EVENT-RECORD-REPLACES.
 * Once an event has been waited for, later synchronizes return at once. */
#include "mutant.h"

void offloadEventSynchronize(void* event) {
  if (!*note_on(event)) REAL(offloadEventSynchronize)(event);
  *note_on(event) = event;
}

void offloadEventDestroy(void* event) {
  *note_on(event) = NULL;
  REAL(offloadEventDestroy)(event);
}
