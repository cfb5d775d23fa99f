/* Breaks GRID-DERIVATIVES.
 * The mixed derivatives are taken to run xy, xz, yz. */
#include "grid_mutant.h"

void grid_gpu_collocate_task_list(COLLOCATE_PARAMETERS) {
  if (func == GRID_FUNC_DYDZ || func == GRID_FUNC_DZDX) func = GRID_FUNC_DYDZ + GRID_FUNC_DZDX - func;
  REAL_COLLOCATE();
}
