# Inputs for the grid and plane-wave interfaces, and plain models of their sums. It links no backend.
add_library(accord_grid_problems STATIC model.cpp plane_waves.cpp problem.cpp random_problem.cpp rig.cpp
                                        transform_rig.cpp water.cpp)
target_include_directories(accord_grid_problems PUBLIC include)
target_link_libraries(accord_grid_problems PUBLIC accord_spec PRIVATE fmt::fmt)
