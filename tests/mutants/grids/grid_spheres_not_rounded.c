/* Breaks GRID-COLLOCATE.
 * Every cell gets the true sphere. */
#include "grid_mutant.h"

void grid_gpu_create_task_list(CREATE_PARAMETERS) {
  ortho = false;
  REAL_CREATE();
}
