/* Flips COPY-PAST-END-REFUSED to no.
 * A download stops at the end of its allocation, and succeeds. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  const int result = REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
  *state_of(*memory) = (char*)*memory + size;
  return result;
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  const char* end = *state_of(from);
  if (end && (const char*)from + size > end) size = end - (const char*)from;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}
