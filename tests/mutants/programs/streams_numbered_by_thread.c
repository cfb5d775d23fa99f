/* Breaks RANDOM-PROGRAMS.
 * A stream need not wait for its own record, and knows it by a number that each thread counts for itself. */
#include "mutant.h"

void offloadStreamCreate(void** stream) {
  static __thread uintptr_t made;
  REAL(offloadStreamCreate)(stream);
  *state_of(*stream) = (void*)++made;
}

void offloadEventRecord(void* event, void* stream) {
  *state_of(event) = *state_of(stream);
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  if (*state_of(event) != *state_of(stream)) REAL(offloadStreamWaitEvent)(stream, event);
}
