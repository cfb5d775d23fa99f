/* Breaks KERNEL-THREADS.
 * All threads set the arguments of one kernel object, with no lock. */
#include "mutant.h"

static void* volatile shared_c;

int libsmm_acc_process(PROCESS_PARAMETERS) {
  shared_c = c;
  usleep(50);
  c = shared_c;
  return REAL_PROCESS();
}
