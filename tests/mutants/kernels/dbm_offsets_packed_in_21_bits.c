/* Breaks KERNEL-LARGE-OFFSETS.
 * The three offsets of a task share one 64-bit word, so they wrap 16 MiB into a pack. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  dbm_task_t* edited = malloc((size + 1) * sizeof *edited);
  for (int i = 0; i < size; ++i) {
    edited[i] = host_tasks[i];
    edited[i].offset_a &= (1 << 21) - 1;
    edited[i].offset_b &= (1 << 21) - 1;
    edited[i].offset_c &= (1 << 21) - 1;
  }
  if (size > 0 && memcmp(edited, host_tasks, size * sizeof *edited) != 0)
    launch_edited(stream, alpha, size, edited, a, b, c);
  else
    REAL_DBM();
  free(edited);
}
