/* Breaks INIT-AFTER-FINALIZE.
 * Finalize clears the device list, so the count is 0 until the next init. */
#include "mutant.h"

static int cleared;

int c_dbcsr_acc_finalize(void) {
  cleared = 1;
  return REAL(c_dbcsr_acc_finalize)();
}

int c_dbcsr_acc_init(void) {
  cleared = 0;
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_get_ndevices(int* count) {
  const int result = REAL(c_dbcsr_acc_get_ndevices)(count);
  if (cleared) *count = 0;
  return result;
}
