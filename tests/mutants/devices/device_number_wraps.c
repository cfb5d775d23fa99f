/* Breaks ACTIVATE-REJECTS-BAD-ID.
 * A device number is taken modulo the count. */
#include "mutant.h"

int c_dbcsr_acc_set_active_device(int device) {
  int count = 1;
  REAL(c_dbcsr_acc_get_ndevices)(&count);
  device = abs(device % count);
  return REAL(c_dbcsr_acc_set_active_device)(device);
}
