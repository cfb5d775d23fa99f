/* Breaks EVENT-POLL-MAKES-PROGRESS by hanging.
 * Nothing is submitted until a blocking call. */
#include "mutant.h"

int c_dbcsr_acc_event_record(void* event, void* stream) {
  *note_on(event) = event;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_synchronize(void* event) {
  *note_on(event) = NULL;
  return REAL(c_dbcsr_acc_event_synchronize)(event);
}

int c_dbcsr_acc_event_query(void* event, int* done) {
  *done = 0;
  return *note_on(event) ? 0 : REAL(c_dbcsr_acc_event_query)(event, done);
}
