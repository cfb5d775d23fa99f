/* Breaks RANDOM-KERNEL-PROGRAMS.
 * Whether B is transposed follows from the usual limit, and not from the caller's. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (limit != 80) limit = 80;
  return REAL_PROCESS();
}
