# Each finding of the checkers, with a buggy client and its mended twin.
add_opencl_program(mock_hazard_client hazard_client.cpp host_cases.cpp annotated_cases.cpp)
add_executable(mock_batch_client batch_client.c)
target_link_libraries(mock_batch_client PRIVATE accord::accord)
keep_call_lines(mock_hazard_client)

file(GLOB hazard_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(mock_hazard_tests ${hazard_tests})
add_dependencies(mock_hazard_tests mock_hazard_client mock_stream_client mock_batch_client)
target_link_libraries(mock_hazard_tests PRIVATE accord_support nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(
  mock_hazard_tests PRIVATE ACCORD_MOCK="$<TARGET_FILE:accord-mock>" MOCK_CLIENT="$<TARGET_FILE:mock_hazard_client>"
                            BATCH_CLIENT="$<TARGET_FILE:mock_batch_client>"
                            STREAM_CLIENT="$<TARGET_FILE:mock_stream_client>")
add_test(NAME mock.hazards COMMAND mock_hazard_tests --gtest_brief=1)
