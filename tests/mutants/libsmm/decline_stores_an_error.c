/* Breaks SMM-DECLINE-STORES-NO-ERROR on the mock's minimal.
 * A declined stack leaves its code as the last error of the thread, where DBM finds it. */
#include "mutant.h"

static __thread int stored;

int libsmm_acc_process(PROCESS_PARAMETERS) {
  const int result = REAL_PROCESS();
  if (result < 0) stored = result;
  return result;
}

offloadError_t offloadGetLastError(void) {
  const int real = REAL(offloadGetLastError)(), own = stored;
  stored = 0;
  return real ? real : own;
}

void c_dbcsr_acc_clear_errors(void) {
  stored = 0;
  REAL(c_dbcsr_acc_clear_errors)();
}
