/* Breaks NULL-STREAM-ON-DEVICE.
 * A memset with no stream is taken for an empty one. */
#include "mutant.h"

int c_dbcsr_acc_memset_zero(void* memory, size_t offset, size_t size, void* stream) {
  return stream && size ? REAL(c_dbcsr_acc_memset_zero)(memory, offset, size, stream) : 0;
}
