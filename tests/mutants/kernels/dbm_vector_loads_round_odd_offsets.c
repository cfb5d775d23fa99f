/* Breaks KERNEL-MIXED-SHAPES.
 * A task whose dimensions are all multiples of 4 loads A in pairs, which rounds an odd offset down. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* t = malloc((size + 1) * sizeof *t);
  int changed = 0;
  for (int i = 0; i < size; ++i) {
    t[i] = host_tasks[i];
    if ((t[i].m | t[i].n | t[i].k) % 4 || t[i].offset_a % 2 == 0) continue;
    --t[i].offset_a;
    changed = 1;
  }
  if (changed)
    launch_edited(stream, alpha, size, t, a, b, c);
  else
    REAL_DBM();
  free(t);
}
