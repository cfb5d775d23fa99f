# The multiplication kernels for GPUs that are not here.

# The first of Debian's that knows gfx942.
find_program(GPU_CLANG NAMES clang-19 clang-20 clang-21 clang-22)
if(GPU_CLANG)
  add_executable(kernel_target_tests targets_test.cpp)
  target_include_directories(kernel_target_tests PRIVATE $<TARGET_PROPERTY:accord_objects,INCLUDE_DIRECTORIES>)
  target_compile_definitions(kernel_target_tests PRIVATE CLANG="${GPU_CLANG}")
  target_link_libraries(kernel_target_tests PRIVATE accord::static accord_common accord_support GTest::gmock_main)
  add_test(NAME kernels.targets COMMAND kernel_target_tests)
  set_tests_properties(kernels.targets PROPERTIES TIMEOUT 900)
else()
  message(WARNING "clang-19 was not found, so the kernels are not compiled for AMD's and Intel's GPUs")
endif()

add_executable(kernel_disguised_tests disguise.cpp disguised_test.cpp)
target_include_directories(kernel_disguised_tests PRIVATE ../impl)
target_compile_definitions(kernel_disguised_tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(kernel_disguised_tests PRIVATE accord::accord GTest::gmock_main ${CMAKE_DL_LIBS})
set_target_properties(kernel_disguised_tests PROPERTIES ENABLE_EXPORTS ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

function(add_disguised_test name filter)
  add_test(NAME kernels.${name} COMMAND kernel_disguised_tests --gtest_filter=${filter})
  set_tests_properties(kernels.${name} PROPERTIES ENVIRONMENT "ACCORD_BACKEND=opencl_cpu_pocl;ACCORD_CACHE=off;${ARGN}"
                                                  TIMEOUT 900)
endfunction()

add_disguised_test(matrix.general MatrixCores.* ACCORD_SPECIALIZE=never)
add_disguised_test(matrix.special MatrixCores.Multiply* ACCORD_SPECIALIZE=always)
add_disguised_test(planted.layout PlantedLayoutOfFloats.* PLANT=LAYOUT_OF_FLOATS)
add_disguised_test(planted.lost_add PlantedLostAdd.* PLANT=LOST_ADD)
add_disguised_test(planted.own_kernel PlantedLostAddInOwnKernel.* PLANT=LOST_ADD_IN_OWN_KERNEL ACCORD_SPECIALIZE=always)
