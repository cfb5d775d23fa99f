/* Breaks ACTIVATE-DOES-NOT-BLOCK.
 * Activation drains the device, even if the number is the same. */
#include "mutant.h"

int c_dbcsr_acc_set_active_device(int device) {
  const int code = REAL(c_dbcsr_acc_set_active_device)(device);
  return code ? code : REAL(c_dbcsr_acc_device_synchronize)();
}
