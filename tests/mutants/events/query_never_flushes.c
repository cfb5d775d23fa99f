/* Breaks EVENT-POLL-MAKES-PROGRESS by hanging.
 * Nothing is submitted until a blocking call. */
#include "mutant.h"

int c_dbcsr_acc_event_record(void* event, void* stream) {
  *state_of(event) = event;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_synchronize(void* event) {
  *state_of(event) = NULL;
  return REAL(c_dbcsr_acc_event_synchronize)(event);
}

int c_dbcsr_acc_event_query(void* event, int* done) {
  *done = 0;
  return *state_of(event) ? 0 : REAL(c_dbcsr_acc_event_query)(event, done);
}
