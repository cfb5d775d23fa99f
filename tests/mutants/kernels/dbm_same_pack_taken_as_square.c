/* Breaks KERNEL-INPUTS-MAY-SHARE.
 * When A and B are one pack, a square task loads its A block once and uses it as B too. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (a != b || size == 0) {
    REAL_DBM();
    return;
  }
  dbm_task_t* t = malloc(size * sizeof *t);
  for (int i = 0; i < size; ++i) {
    t[i] = host_tasks[i];
    if (t[i].m == t[i].n) t[i].offset_b = t[i].offset_a;
  }
  launch_edited(stream, alpha, size, t, a, b, c);
  free(t);
}
