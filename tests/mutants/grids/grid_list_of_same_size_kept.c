/* Breaks GRID-LIST-REUSE.
 * A list with as many tasks as before is taken to be unchanged. */
#include "grid_mutant.h"

void grid_gpu_create_task_list(CREATE_PARAMETERS) {
  static int before;
  if (*list && ntasks == before) return;
  before = ntasks;
  REAL_CREATE();
}
