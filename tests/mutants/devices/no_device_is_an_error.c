/* Breaks NO-DEVICE-IS-HARMLESS.
 * Finding no device is reported as a failure. */
#include "mutant.h"

int c_dbcsr_acc_get_ndevices(int* count) {
  const int code = REAL(c_dbcsr_acc_get_ndevices)(count);
  return *count == 0 ? -1 : code;
}
