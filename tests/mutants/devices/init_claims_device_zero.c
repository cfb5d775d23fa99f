/* Breaks OBJECTS-ON-CHOSEN-DEVICE on the mock's two-gpus.
 * Init overrides the choice with device 0. */
#include "mutant.h"

int c_dbcsr_acc_init(void) {
  REAL(c_dbcsr_acc_set_active_device)(0);
  return REAL(c_dbcsr_acc_init)();
}
