# The device, through OpenCL. Every profile meets every schedule, since a run takes about a second.
file(GLOB device_tests CONFIGURE_DEPENDS *.cpp)
add_opencl_program(mock_device_tests ${device_tests})
target_link_libraries(mock_device_tests PRIVATE GTest::gmock_main)
keep_call_lines(mock_device_tests)
set(profiles h100 integrated minimal two-gpus awkward mi250x max1550)
set(suites "H100.*:Programs.*" "Integrated.*" "Minimal.*" "TwoGpus.*" "Awkward.*" "Mi250x.*" "Max1550.*")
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

add_opencl_program(mock_loader_client loader_client.c)
target_link_libraries(mock_loader_client PRIVATE ${CMAKE_DL_LIBS})
accord_add_mock_test(mock.device.loader OPTIONS --fault clGetPlatformInfo:nth=1
                     COMMAND mock_loader_client $<TARGET_FILE:accord_mock_driver>)

run_under_sanitizers(
  TARGETS mock_device_tests
  TESTS mock.device.two-gpus.lazy mock.device.awkward.random mock.oracle.eager)
