/* Breaks KERNEL-BOUNDARY-SHAPES.
 * One kernel takes C blocks of fewer than 256 elements and the other those of more, so neither takes 256. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc(size * sizeof *edited + 1);
  int count = 0;
  for (int i = 0; i < size; ++i)
    if (host_tasks[i].m * host_tasks[i].n != 256) edited[count++] = host_tasks[i];
  if (count == size)
    REAL_DBM();
  else if (count)
    launch_edited(stream, alpha, count, edited, a, b, c);
  free(edited);
}
