/* Breaks KERNEL-COVERED-BY-WAITS.
 * Kernels do not mark the device as busy, so a synchronize with only kernels since the last one returns. */
#include "mutant.h"

static int clean, launched;

int c_dbcsr_acc_device_synchronize(void) {
  if (clean && launched) return 0;
  const int result = REAL(c_dbcsr_acc_device_synchronize)();
  clean = 1, launched = 0;
  return result;
}

int libsmm_acc_process(PROCESS_PARAMETERS) {
  launched = 1;
  return REAL_PROCESS();
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  clean = 0;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  clean = 0;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  clean = 0;
  return REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}

int c_dbcsr_acc_memset_zero(void* to, size_t offset, size_t size, void* stream) {
  clean = 0;
  return REAL(c_dbcsr_acc_memset_zero)(to, offset, size, stream);
}
