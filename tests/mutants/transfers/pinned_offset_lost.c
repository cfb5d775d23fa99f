/* Breaks PINNED-POINTERS-ARE-ADDRESSES.
 * A pinned source is looked up by its page, and the offset is lost. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  if (*state_of((const char*)from - (uintptr_t)from % 4096))
    from = (const char*)from - (uintptr_t)from % 4096;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_host_mem_allocate(void** ptr, size_t size, void* stream) {
  size += 4096;
  const int code = REAL(c_dbcsr_acc_host_mem_allocate)(ptr, size, stream);
  *ptr = (char*)*ptr + (-(uintptr_t)*ptr) % 4096;
  *state_of(*ptr) = ptr;
  return code;
}

int c_dbcsr_acc_host_mem_deallocate(void* ptr, void* stream) {
  (void)ptr, (void)stream;
  return 0;
}
