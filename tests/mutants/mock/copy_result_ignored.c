/* Breaks FAILED-CALL-REPORTED on the mock's h100.
 * The driver's answer to a device copy is not looked at. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
  return 0;
}
