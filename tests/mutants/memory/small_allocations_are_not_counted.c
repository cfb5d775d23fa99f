/* Breaks MEM-INFO-FOLLOWS-ALLOCATIONS.
 * Only allocations of a MiB and more lower the free amount. */
#include "mutant.h"

static size_t counted;

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  if (size >= 1 << 20) counted += size;
  return REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
}

int c_dbcsr_acc_dev_mem_info(size_t* available, size_t* total) {
  const int code = REAL(c_dbcsr_acc_dev_mem_info)(available, total);
  *available = *total - counted;
  return code;
}
