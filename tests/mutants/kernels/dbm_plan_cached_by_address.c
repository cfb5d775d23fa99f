/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * The largest k of a batch is found again only if its host array, its length or its C changes. */
#include "mutant.h"

static __thread const void *planned, *planned_c;
static __thread int planned_size, largest_k;

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc((size + 1) * sizeof *edited);
  if (host_tasks != planned || size != planned_size || c != planned_c) {
    planned = host_tasks, planned_size = size, planned_c = c, largest_k = 0;
    for (int i = 0; i < size; ++i)
      if (host_tasks[i].k > largest_k) largest_k = host_tasks[i].k;
  }
  for (int i = 0; i < size; ++i) {
    edited[i] = host_tasks[i];
    if (edited[i].k > largest_k) edited[i].k = largest_k;
  }
  if (size > 0 && memcmp(edited, host_tasks, size * sizeof *edited) != 0)
    launch_edited(stream, alpha, size, edited, a, b, c);
  else
    REAL_DBM();
  free(edited);
}

void offloadFree(void* memory) {
  planned = NULL;
  REAL(offloadFree)(memory);
}
