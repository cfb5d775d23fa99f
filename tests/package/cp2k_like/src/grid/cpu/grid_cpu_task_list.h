/* In the place of CP2K's code for the host, which only says that it was called. */
#pragma once

#include <stdio.h>

#define grid_cpu_create_task_list(...) (list->on_host = list)
#define grid_cpu_free_task_list(...) puts("freed on the host")
#define grid_cpu_collocate_task_list(...) puts("collocated on the host")
#define grid_cpu_integrate_task_list(...) puts("integrated on the host")
