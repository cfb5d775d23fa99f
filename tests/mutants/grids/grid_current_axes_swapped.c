/* Breaks GRID-CURRENTS.
 * The two axes of a code change places. */
#include "grid_mutant.h"

void grid_gpu_collocate_task_list(COLLOCATE_PARAMETERS) {
  if (func / 100 == 4) func = 400 + func % 10 * 10 + func / 10 % 10;
  REAL_COLLOCATE();
}
