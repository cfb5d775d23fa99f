/* Breaks FREE-NULL-PINNED.
 * NULL is not found in the table of pinned allocations. */
#include "mutant.h"

int c_dbcsr_acc_host_mem_deallocate(void* memory, void* stream) {
  return memory ? REAL(c_dbcsr_acc_host_mem_deallocate)(memory, stream) : -1;
}
