find_package(OpenCL REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(add_opencl_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE accord_spec OpenCL::OpenCL Threads::Threads)
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_1_APIS
                                             CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  add_dependencies(${name} accord-mock)
endfunction()

# The device, through OpenCL. Every profile meets every schedule, since a run takes about a second.
file(GLOB device_tests CONFIGURE_DEPENDS device/*.cpp)
add_opencl_program(mock_device_tests ${device_tests})
target_link_libraries(mock_device_tests PRIVATE GTest::gmock_main)
set(profiles h100 integrated minimal two-gpus awkward)
set(suites "H100.*:Programs.*" "Integrated.*" "Minimal.*" "TwoGpus.*" "Awkward.*")
foreach(profile own IN ZIP_LISTS profiles suites)
  foreach(schedule lazy eager random)
    accord_add_mock_test(mock.device.${profile}.${schedule} PROFILE ${profile} SCHEDULE ${schedule} FAIL_ON warning
                         COMMAND mock_device_tests --gtest_brief=1 --gtest_filter=Any*:${own})
  endforeach()
endforeach()
accord_add_mock_test(mock.device.no-device PROFILE no-device COMMAND mock_device_tests --gtest_filter=NoDevice.*)
accord_add_mock_test(mock.schedule.lazy COMMAND mock_device_tests --gtest_filter=Lazy.*)
accord_add_mock_test(mock.schedule.eager SCHEDULE eager COMMAND mock_device_tests --gtest_filter=Eager.*)

foreach(schedule lazy eager random)
  accord_add_mock_test(mock.oracle.${schedule} SCHEDULE ${schedule} FAIL_ON warning
                       OPTIONS --suppressions ${CMAKE_CURRENT_SOURCE_DIR}/races.toml
                       COMMAND mock_device_tests --gtest_filter=Oracle.*)
endforeach()

# accord-mock, from outside. The tests look for source lines in the findings.
add_opencl_program(mock_client client.cpp)
add_opencl_program(mock_hazard_client hazard_client.cpp)
add_opencl_program(mock_sweep_client sweep_client.c)
add_executable(mock_stream_client stream_client.c)
target_link_libraries(mock_stream_client PRIVATE accord::accord)
add_executable(mock_batch_client batch_client.c)
target_link_libraries(mock_batch_client PRIVATE accord::accord)
# addr2line names the wrong file for the first one that a unity source includes.
set_target_properties(mock_stream_client PROPERTIES UNITY_BUILD OFF)
foreach(client mock_device_tests mock_client mock_hazard_client mock_stream_client)
  target_compile_options(${client} PRIVATE -g1 -fno-optimize-sibling-calls)
endforeach()
file(GLOB tool_tests CONFIGURE_DEPENDS tool/*.cpp)
add_executable(mock_tool_tests ${tool_tests} ${PROJECT_SOURCE_DIR}/mockdev/launcher/suppressions.cpp)
add_dependencies(mock_tool_tests mock_client mock_hazard_client mock_sweep_client mock_stream_client mock_batch_client)
target_link_libraries(mock_tool_tests PRIVATE accord_mock_config nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(
  mock_tool_tests PRIVATE ACCORD_MOCK="$<TARGET_FILE:accord-mock>" MOCK_CLIENT="$<TARGET_FILE:mock_client>"
                          HAZARD_CLIENT="$<TARGET_FILE:mock_hazard_client>"
                          SWEEP_CLIENT="$<TARGET_FILE:mock_sweep_client>"
                          BATCH_CLIENT="$<TARGET_FILE:mock_batch_client>"
                          STREAM_CLIENT="$<TARGET_FILE:mock_stream_client>" ACCORD_DOCS="${PROJECT_SOURCE_DIR}/docs")
add_test(NAME mock.tool COMMAND mock_tool_tests --gtest_brief=1)

# The time is virtual, so this comparison with the GPU does not depend on the machine. It covers the sizes
# for which the manual claims 15%.
add_opencl_program(mock_pipelines bench/pipelines.cpp)
add_opencl_program(mock_throughput bench/throughput.cpp)
add_test(NAME mock.h100-prediction
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bench/check_prediction.py
                 $<TARGET_FILE:accord-mock> $<TARGET_FILE:mock_pipelines> held-out 1048576)

# Programs from elsewhere. Debian's PyOpenCL belongs to Debian's Python.
accord_add_mock_test(mock.outside.clinfo COMMAND clinfo --all-props --raw)
set_tests_properties(mock.outside.clinfo PROPERTIES PASS_REGULAR_EXPRESSION "CL_DEVICE_NAME +Accord Mock H100"
                                                    FAIL_REGULAR_EXPRESSION "replay:")
accord_add_mock_test(mock.outside.pyopencl SCHEDULE random
                     COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/outside/pyopencl_arrays.py)
accord_add_mock_test(mock.outside.clblast-axpy PROFILE integrated COMMAND clblast_test_xaxpy)
accord_add_mock_test(mock.outside.clblast-dot SCHEDULE random COMMAND clblast_test_xdot)
accord_add_mock_test(mock.outside.clblast-gemv PROFILE awkward COMMAND clblast_test_xgemv)
set_tests_properties(mock.outside.clblast-gemv PROPERTIES LABELS full)

# The manual's example, as part of this build.
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/mock example)

run_under_sanitizers(
  TARGETS mock_device_tests
  TESTS mock.device.two-gpus.lazy mock.device.awkward.random mock.oracle.eager)
