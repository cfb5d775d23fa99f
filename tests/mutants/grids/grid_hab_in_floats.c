/* Breaks GRID-INTEGRATE.
 * The matrix passes through single precision. */
#include "grid_mutant.h"

void grid_gpu_integrate_task_list(INTEGRATE_PARAMETERS) {
  REAL_INTEGRATE();
  for (size_t i = 0; i < hab->size / sizeof(double); ++i) hab->host_buffer[i] = (float)hab->host_buffer[i];
}
