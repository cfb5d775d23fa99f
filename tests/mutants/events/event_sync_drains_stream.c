/* Breaks EVENT-IGNORES-OTHER-WORK.
 * An event synchronize waits for the whole stream. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  *note_on(event) = stream;
  REAL(offloadEventRecord)(event, stream);
}

void offloadEventSynchronize(void* event) {
  REAL(offloadEventSynchronize)(event);
  if (*note_on(event)) REAL(offloadStreamSynchronize)(*note_on(event));
}
