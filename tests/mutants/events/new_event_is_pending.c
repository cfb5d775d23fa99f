/* Breaks EVENT-UNRECORDED-IS-COMPLETE.
 * An event is pending until its first record completes. */
#include "mutant.h"

int c_dbcsr_acc_event_record(void* event, void* stream) {
  *note_on(event) = event;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_query(void* event, int* done) {
  *done = 0;
  return *note_on(event) ? REAL(c_dbcsr_acc_event_query)(event, done) : 0;
}
