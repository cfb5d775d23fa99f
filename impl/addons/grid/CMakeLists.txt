# libaccord_grid: CP2K's collocate and integrate.

include(../component.cmake)
accord_add_component(
  grid THREADED
  OPENCL collocate.cl gaussians.cl integrate.cl polynomials.cl records.cl sums.cl visits.cl
  SOURCES api.cpp calls.cpp geometry.cpp input.cpp part.cpp task_list.cpp terms.cpp tiles.cpp)
