/* Breaks KERNEL-REPEATED-C.
 * In a long batch, the second half overwrites a C block that both halves add to. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (size < 10000 || host_tasks[0].offset_c != host_tasks[size - 1].offset_c) {
    REAL_DBM();
    return;
  }
  const dbm_task_t first = host_tasks[0];
  REAL(dbm_multiply_gpu_launch_kernel)(stream, alpha, size / 2, host_tasks, tasks, a, b, c);
  REAL(offloadMemsetAsync)(c + first.offset_c, 0, sizeof(double) * first.m * first.n, stream);
  REAL(dbm_multiply_gpu_launch_kernel)
  (stream, alpha, size - size / 2, host_tasks + size / 2, tasks + size / 2, a, b, c);
}
