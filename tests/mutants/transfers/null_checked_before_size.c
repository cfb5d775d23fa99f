/* Breaks EMPTY-COPIES-ACCEPT-NULL.
 * Pointers are validated before the size is looked at. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  return from && to ? REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream) : -1;
}
