/* Breaks EVENT-DONE-IS-EXACTLY-ONE.
 * True is all ones, as in some Fortran compilers. */
#include "mutant.h"

int c_dbcsr_acc_event_query(void* event, int* done) {
  const int code = REAL(c_dbcsr_acc_event_query)(event, done);
  *done = -*done;
  return code;
}
