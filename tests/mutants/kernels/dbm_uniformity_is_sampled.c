/* Breaks KERNEL-MIXED-SHAPES.
 * A batch counts as one shape if its first 32 tasks and its last one agree; others get no larger shape. */
#include "mutant.h"

static int same(const dbm_task_t* x, const dbm_task_t* y) {
  return x->m == y->m && x->n == y->n && x->k == y->k;
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc((size + 1) * sizeof *edited);
  int uniform = size > 32 && same(host_tasks, host_tasks + size - 1);
  for (int i = 1; uniform && i < 32; ++i) uniform = same(host_tasks, host_tasks + i);
  for (int i = 0; i < size; ++i) {
    edited[i] = host_tasks[i];
    if (uniform && edited[i].m > edited[0].m) edited[i].m = edited[0].m;
    if (uniform && edited[i].n > edited[0].n) edited[i].n = edited[0].n;
    if (uniform && edited[i].k > edited[0].k) edited[i].k = edited[0].k;
  }
  if (size > 0 && memcmp(edited, host_tasks, size * sizeof *edited) != 0)
    launch_edited(stream, alpha, size, edited, a, b, c);
  else
    REAL_DBM();
  free(edited);
}
