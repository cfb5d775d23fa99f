# Tests of what runs inside a check's process: the harness, the table of operations, and the evidence behind a pass.

set(starter_folder ${PROJECT_SOURCE_DIR}/docs/examples/starter)
add_subdirectory(${starter_folder} starter)
# The example's own test is the whole suite. Its sweeps of order and its programs take longest, since each stream is a
# thread.
set_property(DIRECTORY ${starter_folder} PROPERTY LABELS full)
add_test(NAME conform.starter.brief
         COMMAND accord-check --backend $<TARGET_FILE:starter> --strict --require offload,acc,libsmm,dbm --only
                 !ORDER-*,!*FREE-WAITS-FOR-WORK,!EVENT-WAITS-ACCUMULATE,!EVENT-RECORD-REPLACES,!KERNEL-COVERED-BY-WAITS
                 --only !RANDOM-*,!*4GIB)
add_test(NAME conform.starter.quick COMMAND accord-check --backend $<TARGET_FILE:starter> --strict --quick)

# The starter backend with a few of its functions replaced.
foreach(name fast_copies fragile late_worker slow_compiler slow_missing_wait slow_waits varied_sizes)
  add_library(${name} MODULE ${name}.c)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(${name} PRIVATE starter accord::spec)
endforeach()

get_target_property(starter_sources starter SOURCES)
list(REMOVE_ITEM starter_sources device_calls.cpp)
list(TRANSFORM starter_sources PREPEND ${starter_folder}/)
add_library(no_device_calls MODULE ${starter_sources})
set_target_properties(no_device_calls PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(no_device_calls PRIVATE accord::spec Threads::Threads)

add_executable(harness_tests evidence_test.cpp failure_line_test.cpp looks_test.cpp operations_test.cpp)
target_include_directories(harness_tests PRIVATE ../conformance)
target_link_libraries(harness_tests PRIVATE accord_checks accord_runner GTest::gmock_main)
target_compile_definitions(
  harness_tests PRIVATE ACCORD_CHECK="$<TARGET_FILE:accord-check>" BACKEND_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
                        C_COMPILER="${CMAKE_C_COMPILER}" C_FLAGS="${CMAKE_C_FLAGS}")
target_compile_options(harness_tests PRIVATE -O0)
add_dependencies(harness_tests accord-check fast_copies fragile late_worker mutant_last_error_sticks no_device_calls
                 slow_missing_wait slow_waits varied_sizes)
add_test(NAME suite.harness COMMAND harness_tests)

add_executable(mutants_under_load mutants_under_load.cpp)
target_link_libraries(mutants_under_load PRIVATE accord_checks accord_runner)
target_compile_definitions(mutants_under_load PRIVATE BACKEND_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
                                                      MUTANT_FOLDER="${PROJECT_SOURCE_DIR}/tests/mutants")
add_dependencies(mutants_under_load mutants)
add_test(NAME suite.mutants_under_load COMMAND mutants_under_load)
set_tests_properties(suite.mutants_under_load PROPERTIES LABELS full TIMEOUT 3600 COST 1000)
