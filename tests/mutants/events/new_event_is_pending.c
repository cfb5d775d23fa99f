/* Breaks EVENT-UNRECORDED-IS-COMPLETE.
 * An event is pending until its first record completes. */
#include "mutant.h"

int c_dbcsr_acc_event_record(void* event, void* stream) {
  *state_of(event) = event;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_query(void* event, int* done) {
  *done = 0;
  return *state_of(event) ? REAL(c_dbcsr_acc_event_query)(event, done) : 0;
}
