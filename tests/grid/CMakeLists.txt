add_executable(grid_tests grid_test.cpp)
target_link_libraries(grid_tests PRIVATE accord::grid accord_grid_problems GTest::gmock_main)

function(add_grid_test name filter)
  add_test(NAME grid.${name} COMMAND grid_tests --gtest_filter=${filter})
  set_tests_properties(grid.${name} PROPERTIES ENVIRONMENT ACCORD_BACKEND=opencl_cpu_pocl LABELS "${ARGN}")
endfunction()

# PoCL compiles for seconds for each degree and kind of sphere, which is most of the time.
set(few_kernels Brief.*:BadInput.*:Lists.WithNoTask*:Lists.OfMany*:*.WideSpheres*:*.CrowdedTiles*)
add_grid_test(pocl ${few_kernels})
add_grid_test(pocl.degrees -SmallDevice.*:Swept.*:${few_kernels} full)
accord_add_mock_test(grid.mock PROFILE awkward FAIL_ON warning COMMAND grid_tests --gtest_filter=Brief.*)
accord_add_mock_test(grid.mock.small SCENARIO small-device.toml FAIL_ON warning
                     COMMAND grid_tests --gtest_filter=SmallDevice.*)
accord_add_mock_test(grid.sweep COMMAND grid_tests --gtest_filter=Swept.*
                     OPTIONS --sweep-faults --fold --wrong-status 1 --kernels fast --timeout 120)
set_tests_properties(grid.sweep PROPERTIES LABELS full TIMEOUT 1800)

run_under_sanitizers(TARGETS grid_tests TESTS grid.mock)
