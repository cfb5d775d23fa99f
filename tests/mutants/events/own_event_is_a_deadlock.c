/* Breaks EVENT-WAIT-ON-OWN-STREAM.
 * A wait for the stream's own event is refused as a cycle. */
#include "mutant.h"

int c_dbcsr_acc_event_record(void* event, void* stream) {
  *state_of(event) = stream;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  return *state_of(event) == stream ? -1 : REAL(c_dbcsr_acc_stream_wait_event)(stream, event);
}
