# accord-mock, from outside.
add_opencl_program(mock_client client.cpp)
add_opencl_program(mock_sweep_client sweep_client.c)
add_opencl_program(mock_places_client places_client.c)
set_target_properties(mock_places_client PROPERTIES ENABLE_EXPORTS ON)
add_executable(mock_library_client library_client.c)
target_link_libraries(mock_library_client PRIVATE accord::accord)
foreach(client mock_client mock_places_client mock_library_client)
  keep_call_lines(${client})
endforeach()

file(GLOB tool_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(mock_tool_tests ${tool_tests} ${PROJECT_SOURCE_DIR}/mockdev/launcher/suppressions.cpp)
add_dependencies(mock_tool_tests mock_client mock_hazard_client mock_sweep_client mock_stream_client
                 mock_places_client mock_library_client)
target_link_libraries(mock_tool_tests PRIVATE accord_mock_front_ends accord_failing_writes
                                              nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(
  mock_tool_tests PRIVATE ACCORD_MOCK="$<TARGET_FILE:accord-mock>" MOCK_CLIENT="$<TARGET_FILE:mock_client>"
                          HAZARD_CLIENT="$<TARGET_FILE:mock_hazard_client>"
                          PLACES_CLIENT="$<TARGET_FILE:mock_places_client>"
                          LIBRARY_CLIENT="$<TARGET_FILE:mock_library_client>"
                          TOOL_TESTS="${CMAKE_CURRENT_SOURCE_DIR}"
                          SWEEP_CLIENT="$<TARGET_FILE:mock_sweep_client>"
                          STREAM_CLIENT="$<TARGET_FILE:mock_stream_client>" ACCORD_DOCS="${PROJECT_SOURCE_DIR}/docs")
add_test(NAME mock.tool COMMAND mock_tool_tests --gtest_brief=1)
