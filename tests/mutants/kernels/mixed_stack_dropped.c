/* Breaks KERNEL-MIXED-SHAPES.
 * A mixed stack is declined with +1, which DBCSR takes for success. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) { return one_shape ? REAL_PROCESS() : 1; }
