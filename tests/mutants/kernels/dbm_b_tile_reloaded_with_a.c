/* Breaks KERNEL-COMMON-SHAPES.
 * The test for reloading B's tile looks at A's offset, so neighbours that share A also share B. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc(size * sizeof *edited + 1);
  int changed = 0;
  for (int i = 0; i < size; ++i) {
    dbm_task_t* task = edited + i;
    *task = host_tasks[i];
    if (i && task->offset_a == task[-1].offset_a && task->n == task[-1].n && task->k == task[-1].k) {
      changed |= task->offset_b != task[-1].offset_b;
      task->offset_b = task[-1].offset_b;
    }
  }
  if (changed)
    launch_edited(stream, alpha, size, edited, a, b, c);
  else
    REAL_DBM();
  free(edited);
}
