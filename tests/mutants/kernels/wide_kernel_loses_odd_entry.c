/* Breaks KERNEL-STACK-SIZES.
 * For C blocks of 32 x 32 and more, a long stack is taken in pairs, and an odd last entry is lost. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (one_shape && m * n >= 32 * 32 && size > 512) size &= ~1;
  return REAL_PROCESS();
}
