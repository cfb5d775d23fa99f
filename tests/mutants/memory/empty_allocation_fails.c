/* Breaks ALLOCATE-ZERO-BYTES.
 * OpenCL's refusal of an empty buffer is passed on. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** ptr, size_t size) {
  return size ? REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size) : -61;
}
