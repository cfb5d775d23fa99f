/* Breaks SMM-TRANSPOSES-BLOCKS.
 * One group transposes one block, and a launch has at most 65,535 groups. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  if (size > UINT16_MAX) size = UINT16_MAX;
  return REAL_TRANSPOSE();
}
