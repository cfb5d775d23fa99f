/* Breaks ACTIVATE-BEFORE-INIT.
 * Activation needs the device table that init builds. */
#include "mutant.h"

static int ready;

int c_dbcsr_acc_init(void) {
  ready = 1;
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_set_active_device(int device) {
  return ready ? REAL(c_dbcsr_acc_set_active_device)(device) : -1;
}
