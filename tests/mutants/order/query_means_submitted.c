/* Breaks ORDER-BY-EVENT-QUERY.
 * An event counts as done once it has been submitted. */
#include "mutant.h"

int c_dbcsr_acc_event_query(void* event, int* done) {
  const int code = REAL(c_dbcsr_acc_event_query)(event, done);
  *done = 1;
  return code;
}
