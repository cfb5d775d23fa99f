/* Breaks SMM-EVERY-TYPE.
 * Transposing an unsupported type is an error. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  return type == dbcsr_type_complex_8 ? -1 : REAL_TRANSPOSE();
}
