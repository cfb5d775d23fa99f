/* Breaks OUT-OF-MEMORY-STOPS.
 * A failed allocation stores NULL and carries on. */
#include "mutant.h"

void offloadMalloc(void** ptr, size_t size) {
  if (REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size) != 0) *ptr = NULL;
}
