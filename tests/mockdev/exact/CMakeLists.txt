# The exact engine: by itself, and then through the mock.
if(NOT TARGET accord-kernel-compiler)
  return()
endif()

file(GLOB engine_tests CONFIGURE_DEPENDS engine/*.cpp)
add_executable(mock_engine_tests ${engine_tests})
target_link_libraries(mock_engine_tests PRIVATE accord_mock_exact accord_support GTest::gmock_main)
target_compile_definitions(mock_engine_tests PRIVATE KERNEL_COMPILER="$<TARGET_FILE:accord-kernel-compiler>")
add_test(NAME mock.exact.engine COMMAND mock_engine_tests --gtest_brief=1)
set_tests_properties(mock.exact.engine PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_opencl_program(mock_kernel_client client.cpp)
keep_call_lines(mock_kernel_client)
add_executable(mock_kernel_tests kernels_test.cpp)
add_dependencies(mock_kernel_tests mock_kernel_client)
target_include_directories(mock_kernel_tests PRIVATE ..)
target_link_libraries(mock_kernel_tests PRIVATE accord_support nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(mock_kernel_tests PRIVATE ACCORD_MOCK="$<TARGET_FILE:accord-mock>"
                                                     MOCK_CLIENT="$<TARGET_FILE:mock_kernel_client>")
add_test(NAME mock.exact.kernels COMMAND mock_kernel_tests --gtest_brief=1)

add_opencl_program(mock_kernel_times bench/kernels.cpp)

# libaccord's tensor kernels: the general one with the narrow instruction, and specialised ones with the wide.
set(capabilities 80 90)
set(specializing never always)
foreach(capability specialize IN ZIP_LISTS capabilities specializing)
  accord_add_mock_test(mock.exact.tensor.sm_${capability} SCENARIO sm_${capability}.toml FAIL_ON warning
                       COMMAND impl_tests --gtest_filter=Brief.Doubles:Brief.MixedStack:Brief.Blocks*:Brief.RunsOn*)
  set_property(TEST mock.exact.tensor.sm_${capability} APPEND
               PROPERTY ENVIRONMENT EXPECTED_PATH=tensor ACCORD_SPECIALIZE=${specialize})
endforeach()
