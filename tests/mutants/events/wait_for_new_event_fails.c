/* Breaks EVENT-UNRECORDED-WAIT-IS-NOOP.
 * The missing driver event of an unrecorded event is passed on. */
#include "mutant.h"

int c_dbcsr_acc_event_record(void* event, void* stream) {
  *state_of(event) = event;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  return *state_of(event) ? REAL(c_dbcsr_acc_stream_wait_event)(stream, event) : -58;
}
