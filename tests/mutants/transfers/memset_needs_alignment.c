/* Breaks MEMSET-ANY-ALIGNMENT.
 * The pattern's width is chosen by the length alone. */
#include "mutant.h"

int c_dbcsr_acc_memset_zero(void* ptr, size_t offset, size_t size, void* stream) {
  return size % 4 == 0 && offset % 4 != 0 ? -30 : REAL(c_dbcsr_acc_memset_zero)(ptr, offset, size, stream);
}
