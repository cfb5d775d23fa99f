/* Breaks DBM-SCALES-BY-ALPHA.
 * A batch with only blocks above 80 in all dimensions goes to a BLAS routine, with a factor of 1. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  int large = 1;
  for (int i = 0; large && i < size; ++i)
    large = host_tasks[i].m > 80 && host_tasks[i].n > 80 && host_tasks[i].k > 80;
  if (large) alpha = 1;
  REAL_DBM();
}
