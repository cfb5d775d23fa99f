/* Breaks PAGEABLE-COPIES.
 * Downloads know only pinned blocks. */
#include "mutant.h"

int c_dbcsr_acc_host_mem_allocate(void** ptr, size_t size, void* stream) {
  const int code = REAL(c_dbcsr_acc_host_mem_allocate)(ptr, size, stream);
  *state_of(*ptr) = ptr;
  return code;
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  return size == 0 || *state_of(to) ? REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream) : -1;
}
