/* Breaks FAILED-COMMAND-REPORTED on the mock's h100.
 * Any status that is not pending counts as complete. */
#include "mutant.h"

int c_dbcsr_acc_event_query(void* event, int* done) {
  if (REAL(c_dbcsr_acc_event_query)(event, done) != 0) *done = 1;
  return 0;
}
