/* Breaks EVENT-WAITS-GO-BOTH-WAYS.
 * A wait is dropped as a deadlock if the stream of the event has waited for this stream before. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  *state_of(event) = stream;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  void* producer = *state_of(event);
  if (producer && producer != stream && *state_of(producer) == stream) return;
  *state_of(stream) = producer;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamSynchronize(void* stream) {
  REAL(offloadStreamSynchronize)(stream);
  *state_of(stream) = NULL;
}

void offloadStreamCreate(void** stream) {
  REAL(offloadStreamCreate)(stream);
  *state_of(*stream) = NULL;
}
