/* Flips GRID-SAME-BITS to no.
 * Every other call rounds differently. */
#include "grid_mutant.h"

void grid_gpu_collocate_task_list(COLLOCATE_PARAMETERS) {
  static int calls;
  REAL_COLLOCATE();
  if (calls++ % 2 == 0) return;
  for (size_t i = 0; i < grids[0]->size / sizeof(double); ++i) grids[0]->host_buffer[i] *= 1 + 0x1p-52;
}
