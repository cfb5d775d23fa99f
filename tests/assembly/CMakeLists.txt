add_executable(assembly_tests matrix_test.cpp)
target_link_libraries(assembly_tests PRIVATE accord::assembly GTest::gmock_main)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS laplacian.cl)
accord_embed_opencl(${CMAKE_CURRENT_BINARY_DIR}/laplacian_source.hpp ${CMAKE_CURRENT_SOURCE_DIR}/laplacian.cl)
add_executable(assembly_laplacian laplacian.cpp)
target_include_directories(assembly_laplacian PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(assembly_laplacian PRIVATE accord::assembly)

add_executable(assembly_example ${PROJECT_SOURCE_DIR}/docs/examples/assembly.c)
target_link_libraries(assembly_example PRIVATE accord::assembly)

# Debian's SciPy belongs to Debian's Python.
set(scipy_check /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/scipy_check.py $<TARGET_FILE:assembly_laplacian> 8)
add_test(NAME assembly.pocl COMMAND assembly_tests --gtest_filter=-OnMock.*:WithoutDoubles.*)
add_test(NAME assembly.scipy COMMAND ${scipy_check})
add_test(NAME assembly.example COMMAND assembly_example)
add_test(NAME assembly.benchmark COMMAND assembly_laplacian 2)
set_tests_properties(assembly.pocl assembly.scipy assembly.example assembly.benchmark
                     PROPERTIES ENVIRONMENT ACCORD_BACKEND=opencl_cpu_pocl)
set_tests_properties(assembly.example PROPERTIES PASS_REGULAR_EXPRESSION "^2 -1\n-1 2 -1\n-1 1\n$")
# A cold build for narrow vectors draws the most warnings from PoCL's compiler.
set_property(TEST assembly.example APPEND PROPERTY ENVIRONMENT POCL_KERNEL_CACHE=0 POCL_KERNELLIB_NAME=sse2)

accord_add_mock_test(assembly.example.mock FAIL_ON warning COMMAND assembly_example)
accord_add_mock_test(assembly.mock PROFILE awkward FAIL_ON warning
                     COMMAND assembly_tests --gtest_filter=-WithoutDoubles.*)
accord_add_mock_test(assembly.mock.minimal PROFILE minimal SCHEDULE eager FAIL_ON warning
                     COMMAND assembly_tests --gtest_filter=WithoutDoubles.*:OwnQueue.*)
accord_add_mock_test(assembly.mock.scipy SCHEDULE random FAIL_ON warning COMMAND ${scipy_check})
set_tests_properties(assembly.benchmark assembly.mock.scipy PROPERTIES LABELS full)

run_under_sanitizers(TARGETS assembly_tests TESTS assembly.mock)
