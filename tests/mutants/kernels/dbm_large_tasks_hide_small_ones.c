/* Breaks KERNEL-MIXED-SHAPES.
 * A batch is split into large and small tasks, and the small ones are launched only if there is no large one.
 */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* t = malloc((size + 1) * sizeof *t);
  int large = 0;
  for (int i = 0; i < size; ++i)
    if (host_tasks[i].m >= 128 && host_tasks[i].n >= 128) t[large++] = host_tasks[i];
  if (large && large < size)
    launch_edited(stream, alpha, large, t, a, b, c);
  else
    REAL_DBM();
  free(t);
}
