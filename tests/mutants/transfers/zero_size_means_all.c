/* Breaks EMPTY-COPIES-TOUCH-NOTHING.
 * A size of 0 stands for the rest of the buffer. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** ptr, size_t size) {
  const int code = REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size);
  *note_on(*ptr) = (void*)size;
  return code;
}

int c_dbcsr_acc_memset_zero(void* ptr, size_t offset, size_t size, void* stream) {
  if (size == 0 && ptr) size = (size_t)*note_on(ptr) - offset;
  return REAL(c_dbcsr_acc_memset_zero)(ptr, offset, size, stream);
}
