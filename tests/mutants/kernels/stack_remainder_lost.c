/* Breaks KERNEL-STACK-SIZES.
 * Long stacks are cut into whole batches of 16. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (size > 1000) size -= size % 16;
  return REAL_PROCESS();
}
