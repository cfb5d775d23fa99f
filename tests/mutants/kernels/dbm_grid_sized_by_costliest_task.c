/* Breaks KERNEL-MIXED-SHAPES.
 * The grid has the columns of the task with the most operations, so a wider but cheaper task is cut. */
#include "mutant.h"

static double cost(dbm_task_t t) { return (double)t.m * t.n * t.k; }

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  int top = 0, kept = 0;
  for (int i = 0; i < size; ++i)
    if (cost(host_tasks[i]) > cost(host_tasks[top])) top = i;
  dbm_task_t* t = malloc((size + 1) * sizeof *t);
  /* Columns come in tiles of 32, and a task that needs more tiles is left out. */
  for (int i = 0; i < size; ++i)
    if ((host_tasks[i].n + 31) / 32 <= (host_tasks[top].n + 31) / 32) t[kept++] = host_tasks[i];
  if (kept < size)
    launch_edited(stream, alpha, kept, t, a, b, c);
  else
    REAL_DBM();
  free(t);
}
