/* Breaks KERNEL-REPEATED-C.
 * Neighbours with one C block and touching A blocks are fused along k, wherever the second B lies. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* t = malloc((size + 1) * sizeof *t);
  int changed = 0;
  for (int i = 0; i < size; ++i) t[i] = host_tasks[i];
  for (int i = 1; i < size; i += 2) {
    const dbm_task_t p = t[i - 1];
    if (t[i].offset_c != p.offset_c || t[i].m != p.m || t[i].n != p.n || t[i].k != p.k) continue;
    if (t[i].offset_a != p.offset_a + p.m * p.k) continue;
    changed |= t[i].offset_b != p.offset_b + p.n * p.k;
    t[i].offset_b = p.offset_b + p.n * p.k;
  }
  if (changed)
    launch_edited(stream, alpha, size, t, a, b, c);
  else
    REAL_DBM();
  free(t);
}
