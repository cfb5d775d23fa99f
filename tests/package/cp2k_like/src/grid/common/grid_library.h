/* What the stand-in uses of CP2K's header of this name. */
#pragma once

enum grid_backend { GRID_BACKEND_GPU };
enum grid_library_kernel {
  GRID_COLLOCATE_ORTHO,
  GRID_INTEGRATE_ORTHO,
  GRID_COLLOCATE_GENERAL,
  GRID_INTEGRATE_GENERAL
};

void grid_library_counter_add(int degree, enum grid_backend backend, enum grid_library_kernel kernel,
                              int tasks);
