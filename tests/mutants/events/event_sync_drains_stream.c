/* Breaks EVENT-IGNORES-OTHER-WORK.
 * An event synchronize waits for the whole stream. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  *state_of(event) = stream;
  REAL(offloadEventRecord)(event, stream);
}

void offloadEventSynchronize(void* event) {
  REAL(offloadEventSynchronize)(event);
  if (*state_of(event)) REAL(offloadStreamSynchronize)(*state_of(event));
}
