/* Breaks KERNEL-OFFSETS-PAST-4GIB on the mock's h100.
 * The offset into A is turned into bytes in an unsigned int. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc(size * sizeof *edited + 1);
  for (int i = 0; i < size; ++i) {
    edited[i] = host_tasks[i];
    edited[i].offset_a = (int)((uint32_t)(edited[i].offset_a * sizeof(double)) / sizeof(double));
  }
  (void)tasks;
  launch_edited(stream, alpha, size, edited, a, b, c);
  free(edited);
}
