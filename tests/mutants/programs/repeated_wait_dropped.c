/* Breaks REPLAY-DBM-PACKS.
 * A second wait for the same event handle is dropped as redundant. */
#include "mutant.h"

void offloadStreamWaitEvent(void* stream, void* event) {
  if (*state_of(stream) != event) REAL(offloadStreamWaitEvent)(stream, event);
  *state_of(stream) = event;
}
