/* Breaks VIEW-OF-NULL.
 * A view of NULL returns before it has stored its result. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_set_ptr(void** view, void* memory, size_t offset) {
  return memory ? REAL(c_dbcsr_acc_dev_mem_set_ptr)(view, memory, offset) : 0;
}
