/* Breaks OUT-OF-MEMORY-STOPS.
 * A pinned allocation passes on no failure, and gives NULL when the driver refuses it. */
#include "mutant.h"

int c_dbcsr_acc_host_mem_allocate(void** p, size_t size, void* stream) {
  if (REAL(c_dbcsr_acc_host_mem_allocate)(p, size, stream)) {
    *p = NULL;
  }
  return 0;
}
