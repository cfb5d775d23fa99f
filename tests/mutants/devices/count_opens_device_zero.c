/* Breaks UNUSED-DEVICE-UNTOUCHED on the mock's two-gpus.
 * Counting leaves a context and a queue on device 0. */
#include "mutant.h"

int c_dbcsr_acc_get_ndevices(int* count) {
  acc_side_stream();
  return REAL(c_dbcsr_acc_get_ndevices)(count);
}
