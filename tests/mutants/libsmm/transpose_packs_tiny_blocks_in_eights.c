/* Breaks SMM-TRANSPOSES-BLOCKS.
 * In a long list, blocks of up to 16 elements go eight to a group, and the last partial group is lost. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  if (m * n <= 16 && size > 256) size -= size % 8;
  return REAL_TRANSPOSE();
}
