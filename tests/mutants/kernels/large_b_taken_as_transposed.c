/* Breaks KERNEL-LARGE-BLOCKS.
 * The limit is applied to the area of C, so a long B is read as transposed. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (m * n <= limit * limit) limit = 1 << 20;
  return REAL_PROCESS();
}
