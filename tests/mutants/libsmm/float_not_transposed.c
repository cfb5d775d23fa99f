/* Breaks SMM-EVERY-TYPE.
 * Single precision is multiplied, but its transposition is skipped. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) { return type == dbcsr_type_real_4 ? 0 : REAL_TRANSPOSE(); }
