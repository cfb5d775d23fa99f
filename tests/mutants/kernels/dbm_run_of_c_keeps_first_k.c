/* Breaks KERNEL-REPEATED-C.
 * Adjacent tasks with one C block are fused, and none gets a longer k than the first of them. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc(size * sizeof *edited + 1);
  int changed = 0, first = 0;
  for (int i = 0; i < size; ++i) {
    edited[i] = host_tasks[i];
    if (edited[i].offset_c != edited[first].offset_c) first = i;
    if (edited[i].k > edited[first].k) edited[i].k = edited[first].k, changed = 1;
  }
  if (changed)
    launch_edited(stream, alpha, size, edited, a, b, c);
  else
    REAL_DBM();
  free(edited);
}
