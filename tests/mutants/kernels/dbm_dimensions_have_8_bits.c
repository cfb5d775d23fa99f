/* Breaks KERNEL-LARGE-BLOCKS.
 * A task's m and n are packed into one byte each. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc(size * sizeof *edited + 1);
  int count = 0, changed = 0;
  for (int i = 0; i < size; ++i) {
    dbm_task_t task = host_tasks[i];
    changed |= task.m > 255 || task.n > 255;
    task.m &= 255, task.n &= 255;
    if (task.m && task.n) edited[count++] = task;
  }
  if (!changed)
    REAL_DBM();
  else if (count)
    launch_edited(stream, alpha, count, edited, a, b, c);
  free(edited);
}
