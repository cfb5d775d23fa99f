cmake_minimum_required(VERSION 3.25)
project(scale LANGUAGES C)
enable_testing()
find_package(OpenCL REQUIRED)
if(NOT COMMAND accord_add_mock_test)
  find_package(accord REQUIRED)
endif()

add_executable(scale scale.c)
target_link_libraries(scale PRIVATE OpenCL::OpenCL)

accord_add_mock_test(scale.plain FAIL_ON leak COMMAND scale)
accord_add_mock_test(scale.out-of-memory FAULTS oom:times=2 FAIL_ON leak COMMAND scale)
accord_add_mock_test(scale.small-awkward-gpu SCENARIO small-gpu.toml FAIL_ON leak COMMAND scale)

add_executable(control control.c)
target_link_libraries(control PRIVATE accord::spec OpenCL::OpenCL)
accord_add_mock_test(scale.control COMMAND control)
