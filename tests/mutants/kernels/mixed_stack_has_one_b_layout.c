/* Breaks KERNEL-MIXED-SHAPES.
 * In a mixed stack, the upper bounds decide B's layout for all entries. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (!one_shape && (n > limit || k > limit)) limit = 1;
  return REAL_PROCESS();
}
