/* Breaks INIT-AFTER-FINALIZE.
 * The table of threads is sized by the first init's team, and later threads cannot make events. */
#include "mutant.h"

int omp_get_num_threads(void);

static int rows, restarted;

int c_dbcsr_acc_init(void) {
  if (!rows) rows = omp_get_num_threads();
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_finalize(void) {
  restarted = rows > 0;
  return REAL(c_dbcsr_acc_finalize)();
}

int c_dbcsr_acc_event_create(void** event) {
  return restarted && omp_get_thread_num() >= rows ? -1 : REAL(c_dbcsr_acc_event_create)(event);
}
