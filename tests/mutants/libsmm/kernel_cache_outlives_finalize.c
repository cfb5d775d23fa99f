/* Breaks SMM-INIT-REPEATS by crashing in libsmm_acc_process.
 * Finalize releases the kernels, and leaves them in the cache. */
#include "mutant.h"

static int released;

int libsmm_acc_finalize(void) {
  released = 1;
  return REAL(libsmm_acc_finalize)();
}

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (released) abort();
  return REAL_PROCESS();
}
