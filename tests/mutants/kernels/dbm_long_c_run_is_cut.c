/* Breaks KERNEL-REPEATED-C.
 * Adjacent tasks with one C block form a run, and a run takes only its first 1,024 tasks. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  int first = 0, run = 0;
  for (int i = 0; i <= size; ++i) {
    if (i < size) run = i > 0 && host_tasks[i].offset_c == host_tasks[i - 1].offset_c ? run + 1 : 1;
    if (i < size && run <= 1024) continue;
    if (i > first) REAL(dbm_multiply_gpu_launch_kernel)
    (stream, alpha, i - first, host_tasks + first, tasks + first, a, b, c);
    first = i + 1;
  }
}
