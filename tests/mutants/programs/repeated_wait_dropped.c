/* Breaks REPLAY-DBM-PACKS.
 * A second wait for the same event handle is dropped as redundant. */
#include "mutant.h"

void offloadStreamWaitEvent(void* stream, void* event) {
  if (*note_on(stream) != event) REAL(offloadStreamWaitEvent)(stream, event);
  *note_on(stream) = event;
}
