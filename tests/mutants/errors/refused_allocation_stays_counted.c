/* Breaks OUT-OF-MEMORY-RETURNS.
 * A refused allocation is still taken off the free amount, which then wraps round. */
#include "mutant.h"

static size_t lost;

int c_dbcsr_acc_dev_mem_allocate(void** p, size_t size) {
  const int status = REAL(c_dbcsr_acc_dev_mem_allocate)(p, size);
  if (status) __sync_fetch_and_add(&lost, size);
  return status;
}

int c_dbcsr_acc_dev_mem_info(size_t* available, size_t* total) {
  const int status = REAL(c_dbcsr_acc_dev_mem_info)(available, total);
  if (!status && available) *available -= lost;
  return status;
}
