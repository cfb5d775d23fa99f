/* Breaks LAST-ERROR-PER-THREAD.
 * Clearing errors also erases those that other threads have not read yet. */
#include "mutant.h"

static volatile int clearings;
static __thread int clearings_seen;

void c_dbcsr_acc_clear_errors(void) {
  clearings_seen = ++clearings;
  REAL(c_dbcsr_acc_clear_errors)();
}

offloadError_t offloadGetLastError(void) {
  const offloadError_t error = REAL(offloadGetLastError)();
  const int erased = clearings_seen != clearings;
  clearings_seen = clearings;
  return erased ? offloadSuccess : error;
}
