/* Breaks INIT-INSIDE-TEAM.
 * Finalize takes any parallel region for a concurrent call. */
#include "mutant.h"

int c_dbcsr_acc_finalize(void) { return omp_in_parallel() ? -1 : REAL(c_dbcsr_acc_finalize)(); }
