/* Breaks SMM-TRANSPOSES-BLOCKS.
 * The offset into the list is dropped. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  offset = 0;
  return REAL_TRANSPOSE();
}
