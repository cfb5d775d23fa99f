/* Breaks KERNEL-EMPTY-STACK.
 * An empty list launches an empty grid. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) { return size > 0 ? REAL_TRANSPOSE() : -63; }
