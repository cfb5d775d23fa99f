/* Breaks OUT-OF-MEMORY-STOPS.
 * Rounding the size up overflows. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** ptr, size_t size) {
  size = (size + 255) / 256 * 256 + 256;
  return REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size);
}
