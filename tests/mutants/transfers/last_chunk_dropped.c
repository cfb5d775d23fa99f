/* Breaks UPLOAD-EXACT-BYTES.
 * Large uploads go in whole chunks, and the rest is forgotten. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  if (size > 4 << 20) size -= size % (4 << 20);
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}
