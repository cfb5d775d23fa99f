/* Breaks MEM-INFO-CONSISTENT.
 * Free and total change places. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_info(size_t* available, size_t* total) {
  return REAL(c_dbcsr_acc_dev_mem_info)(total, available);
}
