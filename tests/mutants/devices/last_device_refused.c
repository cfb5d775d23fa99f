/* Breaks EVERY-DEVICE-WORKS on the mock's two-gpus.
 * The range test on device numbers is off by one. */
#include "mutant.h"

int c_dbcsr_acc_set_active_device(int device) {
  int count = 0;
  REAL(c_dbcsr_acc_get_ndevices)(&count);
  return device > 0 && device >= count - 1 ? -1 : REAL(c_dbcsr_acc_set_active_device)(device);
}
