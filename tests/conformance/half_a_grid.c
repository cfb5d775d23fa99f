/* The first grid function that a porter might write, in a library of its own. */
#include <accord/grid.h>

void grid_gpu_free_task_list(void* list) { (void)list; }
