/* Breaks KERNEL-BOUNDARY-SHAPES.
 * A grid for a dimension of 1 comes out empty. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (size > 0 && host_tasks[0].n > 1) REAL_DBM();
}
