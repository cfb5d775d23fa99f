/* Breaks NO-GROWTH.
 * Each stack leaves an event behind. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  void* leaked = NULL;
  REAL(c_dbcsr_acc_event_create)(&leaked);
  REAL(c_dbcsr_acc_event_record)(leaked, stack_stream);
  return REAL_PROCESS();
}
