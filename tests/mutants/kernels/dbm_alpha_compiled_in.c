/* Breaks DBM-SCALES-BY-ALPHA.
 * Alpha is a constant of the compiled kernel, which is rebuilt only when the shape changes or alpha is 1. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  static __thread dbm_task_t shape;
  static __thread double compiled;
  if (size > 0 && alpha != 1) {
    if (shape.m != host_tasks->m || shape.n != host_tasks->n || shape.k != host_tasks->k)
      shape = *host_tasks, compiled = alpha;
    alpha = compiled;
  }
  REAL_DBM();
}
