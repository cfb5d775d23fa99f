# accord-mock, from outside.
add_opencl_program(mock_client client.cpp)
add_opencl_program(mock_sweep_client sweep_client.c)
keep_call_lines(mock_client)

file(GLOB tool_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(mock_tool_tests ${tool_tests} ${PROJECT_SOURCE_DIR}/mockdev/launcher/suppressions.cpp)
add_dependencies(mock_tool_tests mock_client mock_hazard_client mock_sweep_client mock_stream_client)
target_link_libraries(mock_tool_tests PRIVATE accord_mock_front_ends accord_failing_writes
                                              nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(
  mock_tool_tests PRIVATE ACCORD_MOCK="$<TARGET_FILE:accord-mock>" MOCK_CLIENT="$<TARGET_FILE:mock_client>"
                          HAZARD_CLIENT="$<TARGET_FILE:mock_hazard_client>"
                          SWEEP_CLIENT="$<TARGET_FILE:mock_sweep_client>"
                          STREAM_CLIENT="$<TARGET_FILE:mock_stream_client>" ACCORD_DOCS="${PROJECT_SOURCE_DIR}/docs")
add_test(NAME mock.tool COMMAND mock_tool_tests --gtest_brief=1)
