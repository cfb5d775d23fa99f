/* Breaks EVENT-WAITS-GO-BOTH-WAYS.
 * A wait is dropped as a deadlock if the stream of the event has waited for this stream before. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  *note_on(event) = stream;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  void* producer = *note_on(event);
  if (producer && producer != stream && *note_on(producer) == stream) return;
  *note_on(stream) = producer;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamSynchronize(void* stream) {
  REAL(offloadStreamSynchronize)(stream);
  *note_on(stream) = NULL;
}

void offloadStreamCreate(void** stream) {
  REAL(offloadStreamCreate)(stream);
  *note_on(*stream) = NULL;
}
