/* Breaks KERNEL-STACK-SIZES.
 * The grid has a work-item for each C element and is capped at 2^24, which cuts long stacks of big blocks. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (one_shape && (int64_t)size * m * n > 1 << 24) size = (1 << 24) / (m * n);
  return REAL_PROCESS();
}
