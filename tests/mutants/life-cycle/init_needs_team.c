/* Breaks INIT-OUTSIDE-TEAM.
 * Init insists on a parallel region, to learn the size of the team. */
#include "mutant.h"

int c_dbcsr_acc_init(void) { return omp_in_parallel() ? REAL(c_dbcsr_acc_init)() : -1; }
