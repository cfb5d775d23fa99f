add_executable(pw_tests pw_test.cpp)
target_link_libraries(pw_tests PRIVATE accord::pw accord_grid_problems GTest::gmock_main)
add_test(NAME pw.pocl COMMAND pw_tests)
set_tests_properties(pw.pocl PROPERTIES ENVIRONMENT ACCORD_BACKEND=opencl_cpu_pocl)
accord_add_mock_test(pw.mock PROFILE awkward FAIL_ON warning COMMAND pw_tests --gtest_filter=Brief.*)
accord_add_mock_test(pw.mock.staging FAIL_ON warning COMMAND pw_tests --gtest_filter=Transfers.*)
accord_add_mock_test(pw.sweep COMMAND pw_tests --gtest_filter=Swept.*
                     OPTIONS --sweep-faults --fold --wrong-status 1 --kernels fast --timeout 120)
set_tests_properties(pw.sweep PROPERTIES LABELS full TIMEOUT 1800)

# The same tests of the file that the stand-in compiles into CP2K, on either side of its choice.
find_library(FFTW_LIBRARY fftw3 REQUIRED)
add_executable(pw_choice_tests pw_test.cpp chosen_device.c ${PROJECT_SOURCE_DIR}/impl/libxstream/cp2k/accord_pw_choice.c)
target_include_directories(pw_choice_tests PRIVATE ../package/cp2k_like/src/grid)
target_link_libraries(pw_choice_tests PRIVATE accord::pw accord_grid_problems ${FFTW_LIBRARY} GTest::gmock_main)
foreach(place IN ITEMS host device)
  add_test(NAME pw.choice.${place} COMMAND pw_choice_tests --gtest_filter=Brief.*:Placement.*)
  set_tests_properties(pw.choice.${place} PROPERTIES ENVIRONMENT "ACCORD_BACKEND=opencl_cpu_pocl;ACCORD_PW=${place}")
endforeach()

run_under_sanitizers(TARGETS pw_tests TESTS pw.mock)
