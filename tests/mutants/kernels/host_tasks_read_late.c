/* Breaks KERNEL-HOST-ARRAY-REUSABLE.
 * The tasks are uploaded again from the pinned host copy. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  REAL(offloadMemcpyAsyncHtoD)((void*)tasks, host_tasks, size * sizeof(dbm_task_t), stream);
  REAL_DBM();
}
