/* Breaks EVENT-OUTLIVES-ITS-STREAM.
 * A query first flushes the stream of the event's last record. */
#include "mutant.h"

int c_dbcsr_acc_event_record(void* event, void* stream) {
  *state_of(event) = stream;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_query(void* event, int* done) {
  const int code = *state_of(event) ? REAL(c_dbcsr_acc_stream_sync)(*state_of(event)) : 0;
  return code ? code : REAL(c_dbcsr_acc_event_query)(event, done);
}
