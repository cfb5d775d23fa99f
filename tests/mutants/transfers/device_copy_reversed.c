/* Breaks DEVICE-COPY-EXACT-BYTES.
 * The ACC copy has the argument order of the offload one. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  return REAL(c_dbcsr_acc_memcpy_d2d)(to, (void*)from, size, stream);
}
