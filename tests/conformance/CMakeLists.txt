# Tests of the suite itself, and its runs on the reference library.

accord_add_adapter(inline_adapter OFFLOAD_HEADER host_offload.h)
accord_add_adapter(static_adapter ARCHIVES accord::static)
accord_add_adapter(shared_adapter LIBRARIES accord::accord half_a_grid)

add_library(half_a_grid SHARED half_a_grid.c)
target_link_libraries(half_a_grid PRIVATE accord::spec)

add_library(unruly MODULE unruly.c)
target_compile_definitions(unruly PRIVATE _GNU_SOURCE)
target_link_options(unruly PRIVATE LINKER:--no-as-needed)
target_link_libraries(unruly PRIVATE accord::accord)

foreach(name barely_begun partial)
  add_library(${name} MODULE ${name}.c)
  target_link_libraries(${name} PRIVATE accord::spec)
endforeach()

add_executable(headers_program headers.c)
target_link_libraries(headers_program PRIVATE accord::spec)
set_target_properties(headers_program PROPERTIES C_EXTENSIONS OFF)

add_executable(recorded_client recorded_client.c)
target_link_libraries(recorded_client PRIVATE starter accord::spec)

add_executable(suite_tests contract_test.cpp evidence_test.cpp files_test.cpp porting_test.cpp recordings_test.cpp
                           stopping_test.cpp usage_test.cpp verdicts_test.cpp)
target_link_libraries(suite_tests PRIVATE accord_checks accord_runner accord_failing_writes GTest::gmock_main)
target_compile_definitions(
  suite_tests
  PRIVATE ACCORD_CHECK="$<TARGET_FILE:accord-check>" BACKEND_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
          REFERENCE="$<TARGET_FILE:accord>" HEADERS_PROGRAM="$<TARGET_FILE:headers_program>"
          ACCORD_RECORD="$<TARGET_FILE:accord-record>" RECORDED_CLIENT="$<TARGET_FILE:recorded_client>"
          C_COMPILER="${CMAKE_C_COMPILER}" C_FLAGS="${CMAKE_C_FLAGS}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(suite_tests PRIVATE -O0)
add_dependencies(suite_tests accord-check accord-mock accord-record barely_begun headers_program inline_adapter partial
                 recorded_client shared_adapter slow_compiler static_adapter unruly)
file(GLOB test_sources *_test.cpp)
foreach(source IN LISTS test_sources)
  file(READ ${source} text)
  string(REGEX MATCHALL "mutant_[a-z0-9_]+" used_mutants "${text}")
  if(used_mutants)
    add_dependencies(suite_tests ${used_mutants})
  endif()
endforeach()
foreach(group Contract Evidence Files Modes Porting Recordings Stopping Usage Verdicts)
  add_test(NAME suite.${group} COMMAND suite_tests --gtest_filter=${group}.*-*.Slow*)
endforeach()
add_test(NAME suite.slow COMMAND suite_tests --gtest_filter=Evidence.Slow*)
set_tests_properties(suite.slow PROPERTIES LABELS full)
add_test(NAME suite.fuzz COMMAND suite_tests --gtest_filter=Files.ReadersSurviveDamage)
set_tests_properties(suite.fuzz PROPERTIES LABELS full ENVIRONMENT FUZZ_ROUNDS=50000)

add_test(NAME suite.vendor
         COMMAND ${CMAKE_COMMAND} -DMODULE=${PROJECT_SOURCE_DIR}/cmake/modules/AccordConformanceTests.cmake
                 -DTOOL=$<TARGET_FILE:accord-check> -DLIBRARY=$<TARGET_FILE:mutant_free_null_fails>
                 -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/vendor -P ${CMAKE_CURRENT_SOURCE_DIR}/vendor_test.cmake)

add_executable(double_tests double_test.cpp ${PROJECT_SOURCE_DIR}/docs/examples/double_test.cpp)
target_link_libraries(double_tests PRIVATE accord::double GTest::gmock_main)
target_compile_definitions(double_tests PRIVATE BACKEND_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
target_compile_options(double_tests PRIVATE -O0)
add_dependencies(double_tests inline_adapter unruly)
add_test(NAME suite.double COMMAND double_tests)

set(interfaces offload,acc,libsmm,dbm$<$<BOOL:${ACCORD_GRID}>:,grid>$<$<BOOL:${ACCORD_PW}>:,pw>)
# The time limit is long, so that a busy machine does not cut the checks short.
function(add_conformance_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "ENVIRONMENT;OPTIONS")
  add_test(NAME conform.${name} COMMAND accord-check --strict --timeout 240 --require ${interfaces} ${arg_OPTIONS})
  set_tests_properties(conform.${name} PROPERTIES ENVIRONMENT "ACCORD_CACHE=off;${arg_ENVIRONMENT}" LABELS "${arg_LABEL}"
                                                  TIMEOUT 3600 COST 1000 RESOURCE_LOCK large_memory)
endfunction()

set(on_pocl --backend opencl_cpu_pocl)
set(kernels --only KERNEL-*,SMM-*,DBM-*)
add_conformance_run(pocl OPTIONS ${on_pocl})
add_conformance_run(pocl.portable ENVIRONMENT ACCORD_KERNELS=portable OPTIONS ${on_pocl} ${kernels})
# tests/grid and tests/pw run those two on the mock.
add_conformance_run(mock OPTIONS --mock --profile two-gpus --schedule lazy --only !GRID-*,!PW-*)
add_conformance_run(mock.plain LABEL full ENVIRONMENT ACCORD_PLAIN=1 OPTIONS --mock --profile awkward --schedule lazy)
add_conformance_run(pocl.plain LABEL full ENVIRONMENT ACCORD_PLAIN=1 OPTIONS ${on_pocl})
add_conformance_run(pocl.full LABEL full OPTIONS ${on_pocl} --full)
add_conformance_run(mock.full LABEL full OPTIONS --mock --full)

# The runner, its reports and a worker of each kind of check. The whole suite would take minutes there.
add_test(NAME conform.sample
         COMMAND accord-check --strict --jobs 2 --json sample.json --junit sample.xml --html sample.html --only
                 VIEW-*,THREADS-WORK-SIDE-BY-SIDE,ORDER-BY-EVENT-WAIT,SMM-ACCEPTS-DOUBLE,RANDOM-PROGRAMS,RECORDED-RUNS)
add_test(NAME conform.sample.compare COMMAND accord-check compare --all sample.json --html comparison.html)
add_test(NAME conform.sample.mock COMMAND accord-check --strict --mock --profile h100 --schedule lazy --only
                                          FAILED-CALL-REPORTED)
set_tests_properties(conform.sample PROPERTIES FIXTURES_SETUP sample_report ENVIRONMENT ACCORD_CACHE=off)
set_tests_properties(conform.sample.compare PROPERTIES FIXTURES_REQUIRED sample_report)
# The thread sanitizer does not see the barriers of GCC's OpenMP runtime, and would take each team for a race.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  run_under_sanitizers(TARGETS accord-check TESTS conform.sample conform.sample.compare conform.sample.mock)
endif()

add_test(NAME conform.synchronous COMMAND accord-check --backend $<TARGET_FILE:inline_adapter> --only !*4GIB)
set_tests_properties(conform.synchronous PROPERTIES LABELS full)
