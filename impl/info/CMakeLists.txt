accord_count_lines()
add_executable(accord-info main.cpp)
target_link_libraries(accord-info PRIVATE accord::accord accord_common)
install(TARGETS accord-info EXPORT accord-targets)
