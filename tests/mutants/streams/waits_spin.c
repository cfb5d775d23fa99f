/* Flips WAIT-SPARES-CPU to no.
 * Waiting polls an event with no pause. */
#include "mutant.h"

void offloadEventSynchronize(void* event) {
  bool (*const done)(void*) = REAL(offloadEventQuery);
  while (!done(event)) continue;
}

void offloadStreamSynchronize(void* stream) {
  void* event;
  REAL(offloadEventCreate)(&event);
  REAL(offloadEventRecord)(event, stream);
  offloadEventSynchronize(event);
  REAL(offloadEventDestroy)(event);
}
