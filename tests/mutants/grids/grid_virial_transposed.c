/* Breaks GRID-VIRIAL.
 * The virial is in Fortran's order. */
#include "grid_mutant.h"

void grid_gpu_integrate_task_list(INTEGRATE_PARAMETERS) {
  REAL_INTEGRATE();
  double right[9];
  if (virial) memcpy(right, virial, sizeof right);
  for (int i = 0; virial && i < 9; ++i) virial[i] = right[i % 3 * 3 + i / 3];
}
