/* Breaks OFFSETS-PAST-4GIB on the mock's h100.
 * The offset of a memset passes through an unsigned int. */
#include "mutant.h"

int c_dbcsr_acc_memset_zero(void* ptr, size_t offset, size_t size, void* stream) {
  offset = (uint32_t)offset;
  return REAL(c_dbcsr_acc_memset_zero)(ptr, offset, size, stream);
}
