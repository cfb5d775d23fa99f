/* Breaks DBM-SCALES-BY-ALPHA.
 * Small blocks with a long k are summed in two passes, and both passes apply alpha. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  int split = size > 0;
  for (int i = 0; i < size; ++i)
    split &= host_tasks[i].k >= 128 && host_tasks[i].m <= 8 && host_tasks[i].n <= 8;
  if (split) alpha *= alpha;
  REAL_DBM();
}
