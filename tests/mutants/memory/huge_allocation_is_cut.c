/* Breaks HUGE-ALLOCATION-WORKS-OR-FAILS on the mock's minimal.
 * A request above the device's largest buffer gets the largest buffer. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  const size_t largest = (size_t)256 << 20;
  return REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size < largest ? size : largest);
}
