/* Breaks GRID-BORDER-MASKS.
 * A border leaves nothing out. */
#include "grid_mutant.h"

void grid_gpu_create_task_list(CREATE_PARAMETERS) {
  int* none = calloc(3 * (size_t)nlevels, sizeof *none);
  border_width = none;
  REAL_CREATE();
  free(none);
}
