/* Breaks COUNT-BEFORE-INIT.
 * Devices are discovered in init, so there are none before it. */
#include "mutant.h"

static int ready;

int c_dbcsr_acc_init(void) {
  ready = 1;
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_get_ndevices(int* count) {
  *count = 0;
  return ready ? REAL(c_dbcsr_acc_get_ndevices)(count) : 0;
}
