/* Breaks SMM-TRANSPOSE-THEN-MULTIPLY.
 * Blocks of exactly the limit are not transposed. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) { return m >= limit || n >= limit ? 0 : REAL_TRANSPOSE(); }
