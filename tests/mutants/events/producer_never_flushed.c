/* Breaks EVENT-WAIT-MAKES-PROGRESS by hanging.
 * A synchronize submits its own stream, and not the one that it waits for. */
#include "mutant.h"

static void* volatile unflushed;

void offloadEventRecord(void* event, void* stream) {
  unflushed = stream;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  *state_of(stream) = unflushed;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamSynchronize(void* stream) {
  if (unflushed == stream) unflushed = NULL;
  while (unflushed && *state_of(stream) == unflushed) pause();
  REAL(offloadStreamSynchronize)(stream);
}
