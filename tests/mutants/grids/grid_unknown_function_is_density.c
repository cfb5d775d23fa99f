/* Flips GRID-ONE-SIDED-DERIVATIVES to no.
 * The highest codes fall through to the plain product. */
#include "grid_mutant.h"

void grid_gpu_collocate_task_list(COLLOCATE_PARAMETERS) {
  if (func >= GRID_FUNC_DAB_X) func = GRID_FUNC_AB;
  REAL_COLLOCATE();
}
