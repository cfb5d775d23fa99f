/* Breaks EMPTY-COPIES-TOUCH-NOTHING.
 * A memset needs its offset to lie inside the allocation, even with a length of 0. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  const int result = REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
  if (!result && *memory) *state_of(*memory) = (void*)size;
  return result;
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  if (memory) *state_of(memory) = NULL;
  return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
}

int c_dbcsr_acc_memset_zero(void* memory, size_t offset, size_t size, void* stream) {
  if (memory && !size && offset && offset == (size_t)*state_of(memory)) return -1;
  return REAL(c_dbcsr_acc_memset_zero)(memory, offset, size, stream);
}
