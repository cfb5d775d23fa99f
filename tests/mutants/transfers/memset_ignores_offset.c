/* Breaks MEMSET-ZERO-CLEARS.
 * The offset of a memset is dropped. */
#include "mutant.h"

int c_dbcsr_acc_memset_zero(void* ptr, size_t offset, size_t size, void* stream) {
  offset = 0;
  return REAL(c_dbcsr_acc_memset_zero)(ptr, offset, size, stream);
}
