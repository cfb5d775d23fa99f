/* Breaks OUT-OF-MEMORY-RETURNS by crashing in c_dbcsr_acc_dev_mem_allocate.
 * A checking macro exits where the function should return. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** ptr, size_t size) {
  if (REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size) != 0) exit(1);
  return 0;
}
