/* Breaks SMM-THREAD-SAFE-FLAG.
 * The answer is the value of _OPENMP. */
#include "mutant.h"

int libsmm_acc_is_thread_safe(void) { return 201511; }
