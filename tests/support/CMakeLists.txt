add_executable(support_tests config_test.cpp files_test.cpp process_test.cpp text_test.cpp)
target_link_libraries(support_tests PRIVATE accord_support GTest::gmock_main)
add_test(NAME support COMMAND support_tests)
