/* Breaks GRID-TAU.
 * The kernel for forces has no tau. */
#include "grid_mutant.h"

void grid_gpu_integrate_task_list(INTEGRATE_PARAMETERS) {
  tau = tau && !forces;
  REAL_INTEGRATE();
}
