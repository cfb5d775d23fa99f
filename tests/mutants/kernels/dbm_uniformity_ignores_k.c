/* Breaks KERNEL-MIXED-SHAPES.
 * A batch whose tasks agree in m and n runs a kernel whose loop ends at the k of the first task. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc((size + 1) * sizeof *edited);
  int uniform = 1;
  for (int i = 1; i < size; ++i)
    uniform &= host_tasks[i].m == host_tasks[0].m && host_tasks[i].n == host_tasks[0].n;
  for (int i = 0; i < size; ++i) {
    edited[i] = host_tasks[i];
    if (uniform && edited[i].k > edited[0].k) edited[i].k = edited[0].k;
  }
  if (size > 0 && memcmp(edited, host_tasks, size * sizeof *edited) != 0)
    launch_edited(stream, alpha, size, edited, a, b, c);
  else
    REAL_DBM();
  free(edited);
}
