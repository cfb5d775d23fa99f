/* Breaks KERNEL-LARGE-BLOCKS.
 * The elements of a C block are counted in 16 bits, so a block of 256 x 256 or more is left out. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  int first = 0;
  for (int i = 0; i <= size; ++i) {
    if (i < size && (long)host_tasks[i].m * host_tasks[i].n <= UINT16_MAX) continue;
    REAL(dbm_multiply_gpu_launch_kernel)
    (stream, alpha, i - first, host_tasks + first, tasks + first, a, b, c);
    first = i + 1;
  }
}
