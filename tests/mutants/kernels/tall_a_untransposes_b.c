/* Breaks KERNEL-LARGE-BLOCKS.
 * B is taken as untransposed when any dimension is above the limit, m included. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (one_shape && m > limit) limit = 1;
  return REAL_PROCESS();
}
