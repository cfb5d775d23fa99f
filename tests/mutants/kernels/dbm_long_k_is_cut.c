/* Breaks KERNEL-LARGE-BLOCKS.
 * A long k is split among at most 16 groups of 64 terms, and the terms after those are lost. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc((size + 1) * sizeof *edited);
  for (int i = 0; i < size; ++i) {
    edited[i] = host_tasks[i];
    if (edited[i].k > 16 * 64) edited[i].k = 16 * 64;
  }
  if (size > 0 && memcmp(edited, host_tasks, size * sizeof *edited) != 0)
    launch_edited(stream, alpha, size, edited, a, b, c);
  else
    REAL_DBM();
  free(edited);
}
