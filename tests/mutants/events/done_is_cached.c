/* Breaks EVENT-RECORD-REPLACES.
 * Once an event has been waited for, later synchronizes return at once. */
#include "mutant.h"

void offloadEventSynchronize(void* event) {
  if (!*state_of(event)) REAL(offloadEventSynchronize)(event);
  *state_of(event) = event;
}

void offloadEventDestroy(void* event) {
  *state_of(event) = NULL;
  REAL(offloadEventDestroy)(event);
}
