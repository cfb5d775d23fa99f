/* Breaks EVENT-RECORD-REPLACES.
 * An event that a query found done is not waited for by a synchronize after its next record. */
#include "mutant.h"

int c_dbcsr_acc_event_query(void* event, int* done) {
  const int result = REAL(c_dbcsr_acc_event_query)(event, done);
  *state_of(event) = !result && *done ? event : NULL;
  return result;
}

int c_dbcsr_acc_event_synchronize(void* event) {
  const void* seen_done = __sync_lock_test_and_set(state_of(event), NULL);
  return seen_done ? 0 : REAL(c_dbcsr_acc_event_synchronize)(event);
}

int c_dbcsr_acc_event_destroy(void* event) {
  if (event) *state_of(event) = NULL;
  return REAL(c_dbcsr_acc_event_destroy)(event);
}
