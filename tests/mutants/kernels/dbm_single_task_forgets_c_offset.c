/* Breaks KERNEL-STACK-SIZES.
 * A batch of one task is run as a plain matrix product, on the start of C. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (size != 1 || host_tasks[0].offset_c == 0) {
    REAL_DBM();
    return;
  }
  dbm_task_t task = host_tasks[0];
  task.offset_c = 0;
  launch_edited(stream, alpha, 1, &task, a, b, c);
}
