/* Flips NEW-MEMORY-IS-ZERO to yes on the mock's h100.
 * Each allocation is cleared. */
#include "mutant.h"

void offloadMalloc(void** memory, size_t size) {
  REAL(offloadMalloc)(memory, size);
  REAL(offloadMemset)(*memory, 0, size);
  REAL(offloadDeviceSynchronize)();
}

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  const int result = REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
  if (result != 0) return result;
  REAL(c_dbcsr_acc_memset_zero)(*memory, 0, size, NULL);
  return REAL(c_dbcsr_acc_device_synchronize)();
}
