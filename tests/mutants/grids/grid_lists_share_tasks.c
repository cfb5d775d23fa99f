/* Breaks GRID-LIST-STANDS-ALONE by crashing in grid_gpu_collocate_task_list.
 * All lists live in one place on the device. */
#include "grid_mutant.h"

static void* only;

void grid_gpu_create_task_list(CREATE_PARAMETERS) {
  *list = only;
  REAL_CREATE();
  only = *list;
}

void grid_gpu_free_task_list(void* list) { (void)list; }
