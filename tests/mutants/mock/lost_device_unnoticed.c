/* Breaks LOST-DEVICE-REPORTED on the mock's h100.
 * Transfers and the stream synchronize drop the driver's answer. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
  return 0;
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
  return 0;
}

int c_dbcsr_acc_stream_sync(void* stream) {
  REAL(c_dbcsr_acc_stream_sync)(stream);
  return 0;
}
