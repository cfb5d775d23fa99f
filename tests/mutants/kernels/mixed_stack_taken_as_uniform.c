/* Breaks KERNEL-MIXED-SHAPES.
 * The flag for one shape is ignored where the bounds are small. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (!one_shape && m == 4 && n == 4) one_shape = 1, k = 4;
  return REAL_PROCESS();
}
