find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_library(bench_faulty_backend MODULE faulty_backend.c)
target_compile_definitions(bench_faulty_backend PRIVATE _GNU_SOURCE)
target_link_libraries(bench_faulty_backend PRIVATE accord::accord ${CMAKE_DL_LIBS})
# The test loads a copy from another folder, where a path relative to the library would lead nowhere.
set_target_properties(bench_faulty_backend PROPERTIES BUILD_RPATH_USE_ORIGIN OFF)

set(run ${CMAKE_CURRENT_SOURCE_DIR}/bench_test.py $<TARGET_FILE:accord-bench> $<TARGET_FILE:bench_faulty_backend>)
add_test(NAME bench COMMAND Python3::Interpreter ${run} BenchTest)
# It compiles the grids' kernels for minutes.
add_test(NAME bench.grids COMMAND Python3::Interpreter ${run} GridTest)
set_tests_properties(bench bench.grids PROPERTIES ENVIRONMENT ACCORD_CACHE=off TIMEOUT 900)
set_tests_properties(bench.grids PROPERTIES LABELS full)
