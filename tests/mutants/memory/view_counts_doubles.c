/* Breaks VIEW-ADDS-BYTES.
 * The offset of a view is taken for elements. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_set_ptr(void** view, void* base, size_t offset) {
  offset *= sizeof(double);
  return REAL(c_dbcsr_acc_dev_mem_set_ptr)(view, base, offset);
}
