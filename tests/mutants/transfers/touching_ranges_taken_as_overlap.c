/* Breaks DEVICE-COPY-EXACT-BYTES.
 * The test for overlap is off by one, and refuses a device copy whose ranges only touch. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  const uintptr_t source = (uintptr_t)from, target = (uintptr_t)to;
  if (size && source <= target + size && target <= source + size) return -1;
  return REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}
