/* Breaks ORDER-BY-EVENT-QUERY.
 * A query stores its answer only if the event is done, so a 1 from an earlier query stays in place. */
#include "mutant.h"

int c_dbcsr_acc_event_query(void* event, c_dbcsr_acc_bool_t* done) {
  c_dbcsr_acc_bool_t answer = 0;
  const int result = REAL(c_dbcsr_acc_event_query)(event, &answer);
  if (answer) *done = answer;
  return result;
}
