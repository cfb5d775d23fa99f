/* Breaks ALLOCATIONS-UNLIMITED.
 * The table of allocations has 16,384 rows. */
#include "mutant.h"

static int rows;

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  if (rows == 1 << 14) return -1;
  __atomic_add_fetch(&rows, 1, __ATOMIC_RELAXED);
  return REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  if (memory) __atomic_sub_fetch(&rows, 1, __ATOMIC_RELAXED);
  return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
}
