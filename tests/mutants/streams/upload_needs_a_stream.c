/* Flips NULL-STREAM-TRANSFERS to no.
 * An upload refuses a NULL stream. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  return stream ? REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream) : -1;
}
