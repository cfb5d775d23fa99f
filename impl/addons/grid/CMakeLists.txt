# libaccord_grid: CP2K's collocate and integrate.

include(../component.cmake)
accord_add_component(
  grid
  OPENCL collocate.cl gaussians.cl integrate.cl polynomials.cl records.cl
  SOURCES api.cpp geometry.cpp input.cpp part.cpp task_list.cpp terms.cpp tiles.cpp)
