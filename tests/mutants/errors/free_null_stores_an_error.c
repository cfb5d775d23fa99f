/* Breaks LAST-ERROR-STAYS-CLEAR.
 * Freeing a NULL device pointer returns, but leaves the driver's complaint as the last error. */
#include "mutant.h"

static __thread int stored;

void offloadFree(void* p) {
  if (!p) stored = -38;
  REAL(offloadFree)(p);
}

int offloadGetLastError(void) {
  const int real = REAL(offloadGetLastError)(), own = stored;
  stored = 0;
  return real ? real : own;
}

void c_dbcsr_acc_clear_errors(void) {
  stored = 0;
  REAL(c_dbcsr_acc_clear_errors)();
}
