/* Breaks GRID-FORCES.
 * The first atom's force is added to what the array held. */
#include "grid_mutant.h"

void grid_gpu_integrate_task_list(INTEGRATE_PARAMETERS) {
  const double before = forces ? forces[0] : 0;
  REAL_INTEGRATE();
  if (forces) forces[0] += before;
}
