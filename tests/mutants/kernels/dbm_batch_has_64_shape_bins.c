/* Breaks KERNEL-MIXED-SHAPES.
 * A batch is sorted into 64 bins by shape, and the tasks of further shapes are left out. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t bins[64], *edited = malloc(size * sizeof *edited + 1);
  int count = 0, used = 0;
  for (int i = 0; i < size; ++i) {
    const dbm_task_t task = host_tasks[i];
    int bin = 0;
    while (bin < used && (bins[bin].m != task.m || bins[bin].n != task.n || bins[bin].k != task.k)) ++bin;
    if (bin == 64) continue;
    if (bin == used) bins[used++] = task;
    edited[count++] = task;
  }
  if (count == size)
    REAL_DBM();
  else
    launch_edited(stream, alpha, count, edited, a, b, c);
  free(edited);
}
