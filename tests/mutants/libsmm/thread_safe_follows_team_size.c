/* Breaks SMM-THREAD-SAFE-FLAG.
 * The answer is 0 while OpenMP would start teams of one thread. */
#include "mutant.h"

int omp_get_max_threads(void);

c_dbcsr_acc_bool_t libsmm_acc_is_thread_safe(void) { return omp_get_max_threads() > 1; }
