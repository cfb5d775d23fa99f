/* Breaks EMPTY-COPIES-TOUCH-NOTHING.
 * A size of 0 stands for the rest of the buffer. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** ptr, size_t size) {
  const int code = REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size);
  *state_of(*ptr) = (void*)size;
  return code;
}

int c_dbcsr_acc_memset_zero(void* ptr, size_t offset, size_t size, void* stream) {
  if (size == 0 && ptr) size = (size_t)*state_of(ptr) - offset;
  return REAL(c_dbcsr_acc_memset_zero)(ptr, offset, size, stream);
}
