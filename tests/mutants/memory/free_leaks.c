/* Breaks FREE-RETURNS-MEMORY on the mock's minimal.
 * Freeing forgets to release the buffer. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_deallocate(void* ptr) {
  (void)ptr;
  return 0;
}
