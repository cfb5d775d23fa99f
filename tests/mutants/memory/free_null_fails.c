/* Breaks FREE-NULL-DEVICE.
 * NULL is not found in the table of allocations. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_deallocate(void* ptr) { return ptr ? REAL(c_dbcsr_acc_dev_mem_deallocate)(ptr) : -1; }
