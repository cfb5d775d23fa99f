/* Breaks VIEW-ADDS-BYTES.
 * A memset through a view counts its offset from the start of the view's base. */
#include "mutant.h"

static __thread void *view, *base;

int c_dbcsr_acc_dev_mem_set_ptr(void** result, void* other, size_t offset) {
  const int status = REAL(c_dbcsr_acc_dev_mem_set_ptr)(result, other, offset);
  if (other != view) base = other;
  view = *result;
  return status;
}

int c_dbcsr_acc_dev_mem_deallocate(void* p) {
  if (p == base) view = base = NULL;
  return REAL(c_dbcsr_acc_dev_mem_deallocate)(p);
}

int c_dbcsr_acc_memset_zero(void* p, size_t offset, size_t size, void* stream) {
  return REAL(c_dbcsr_acc_memset_zero)(p == view ? base : p, offset, size, stream);
}
