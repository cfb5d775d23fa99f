set(header ${CMAKE_CURRENT_BINARY_DIR}/dbm/kernels.h)
add_custom_command(OUTPUT ${header} COMMAND ${LIBXSTREAM_OPENCL_SCRIPT} -b 6 kernels.cl ${header}
                   DEPENDS ${LIBXSTREAM_OPENCL_SCRIPT} VERBATIM)

add_executable(miniapp miniapp.c dbm/dbm_multiply_opencl.c ../../clients/product.c ${header})
target_include_directories(miniapp PRIVATE ../../clients ${CMAKE_CURRENT_BINARY_DIR}/dbm)
target_link_libraries(miniapp PRIVATE libxstream::libxstream)
libxstream_add_dbm(miniapp)
libxstream_add_grid(miniapp grid)

add_executable(grids grid/grid_task_list.c)
target_link_libraries(grids libxstream::libxstream)
if(NOT CP2K_ENABLE_GRID_GPU)
  target_compile_definitions(grids PRIVATE __NO_OFFLOAD_GRID)
endif()

add_executable(waves pw/gpu/pw_gpu_internal.c)
target_link_libraries(waves libxstream::libxstream fftw3)
if(NOT CP2K_ENABLE_PW_GPU)
  target_compile_definitions(waves PRIVATE __NO_OFFLOAD_PW)
endif()
