/* Breaks EVENT-RECORD-REPLACES.
 * Once a query has seen a record finish, stream waits skip the event even after a new record. */
#include "mutant.h"

enum { fresh, recorded, finished };

static void** state(void* event) { return state_of((void*)((uintptr_t)event % 32749 + 1)); }

int c_dbcsr_acc_event_create(void** event) {
  const int status = REAL(c_dbcsr_acc_event_create)(event);
  if (!status) *state(*event) = (void*)fresh;
  return status;
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  if (*state(event) == (void*)fresh) *state(event) = (void*)recorded;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_query(void* event, int* done) {
  const int status = REAL(c_dbcsr_acc_event_query)(event, done);
  if (!status && *done && *state(event) == (void*)recorded) *state(event) = (void*)finished;
  return status;
}

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  return *state(event) == (void*)finished ? 0 : REAL(c_dbcsr_acc_stream_wait_event)(stream, event);
}
