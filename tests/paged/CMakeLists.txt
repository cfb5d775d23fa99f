add_executable(paged_tests device_test.cpp host_test.cpp)
target_link_libraries(paged_tests PRIVATE accord::paged GTest::gmock_main Threads::Threads)
set_target_properties(paged_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(paged_streaming streaming.cpp)
target_link_libraries(paged_streaming PRIVATE accord::paged)

add_executable(paged_example ${PROJECT_SOURCE_DIR}/docs/examples/paged.cpp)
target_link_libraries(paged_example PRIVATE accord::paged)

set(anywhere Host.*:Device.*:Random.*)
add_test(NAME paged.pocl COMMAND paged_tests --gtest_filter=${anywhere})
add_test(NAME paged.example COMMAND paged_example)
add_test(NAME paged.benchmark COMMAND paged_streaming 1)
set_tests_properties(paged.pocl paged.example paged.benchmark PROPERTIES ENVIRONMENT ACCORD_BACKEND=opencl_cpu_pocl)
set_tests_properties(paged.example PROPERTIES PASS_REGULAR_EXPRESSION "^last: 21\nupload for prefetch: 64 pages")
# A cold build for narrow vectors draws the most warnings from PoCL's compiler.
set_property(TEST paged.example APPEND PROPERTY ENVIRONMENT POCL_KERNEL_CACHE=0 POCL_KERNELLIB_NAME=sse2)

accord_add_mock_test(paged.example.mock FAIL_ON warning COMMAND paged_example)
accord_add_mock_test(paged.mock.lazy FAIL_ON warning COMMAND paged_tests --gtest_filter=${anywhere}:OnMock.*)
# Under these schedules a kernel can run before the mock follows its pages, which then counts as possibly
# touching the whole device tier. Only certain hazards fail them.
accord_add_mock_test(paged.mock.eager SCHEDULE eager FAIL_ON leak
                     COMMAND paged_tests --gtest_filter=${anywhere}:OnMock.*)
accord_add_mock_test(paged.mock.awkward PROFILE awkward SCHEDULE random FAIL_ON leak
                     COMMAND paged_tests --gtest_filter=${anywhere}:OnMock.*Fail*)
accord_add_mock_test(paged.mock.no-device PROFILE no-device COMMAND paged_tests --gtest_filter=Host.*:NoDevice.*)
accord_add_mock_test(paged.mock.two-gpus PROFILE two-gpus COMMAND paged_tests --gtest_filter=TwoDevices.*)

run_under_sanitizers(TARGETS paged_tests TESTS paged.pocl paged.mock.lazy)
