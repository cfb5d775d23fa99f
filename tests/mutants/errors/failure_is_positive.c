/* Breaks FAILURE-IS-NEGATIVE.
 * Failures are EXIT_FAILURE. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** ptr, size_t size) {
  return REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size) != 0 ? EXIT_FAILURE : 0;
}
