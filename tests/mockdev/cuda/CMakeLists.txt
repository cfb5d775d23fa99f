# CUDA and HIP programs, built with the stand-in toolkit.
if(NOT TARGET accord_mock_cuda)
  return()
endif()

file(GLOB_RECURSE toolkit_sources ${PROJECT_SOURCE_DIR}/mockdev/cuda/toolkit/*)

# add_gpu_program(NAME COMPILER SOURCE...)
function(add_gpu_program name compiler)
  add_custom_command(
    OUTPUT ${name}
    COMMAND ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}/${compiler} -g -Wall -Werror ${ARGN} -o ${name}
    DEPENDS ${ARGN} ${toolkit_sources} ${CMAKE_CURRENT_SOURCE_DIR}/differential/rules.cuh)
  add_custom_target(mock_${name} ALL DEPENDS ${name})
  add_dependencies(mock_${name} accord-mock)
endfunction()

# The client in HIP's words, line for line.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS client.cu)
file(READ client.cu text)
accord_in_hip_words(text)
string(REGEX REPLACE "nvtxNameCudaStreamA[^;]*;" "" text "${text}")
string(REPLACE nvtx roctx text "${text}")
file(GENERATE OUTPUT client.hip CONTENT "${text}")

file(GLOB rules CONFIGURE_DEPENDS differential/*.cu)
add_gpu_program(cuda_rules accord-cudacc ${rules})
add_gpu_program(cuda_client accord-cudacc ${CMAKE_CURRENT_SOURCE_DIR}/client.cu)
add_gpu_program(hip_client accord-hipcc ${CMAKE_CURRENT_BINARY_DIR}/client.hip)

add_executable(mock_cuda_tests findings_test.cpp toolkit_test.cpp)
add_dependencies(mock_cuda_tests mock_cuda_rules mock_cuda_client mock_hip_client)
target_include_directories(mock_cuda_tests PRIVATE ..)
target_link_libraries(mock_cuda_tests PRIVATE accord_support nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(
  mock_cuda_tests
  PRIVATE ACCORD_MOCK="$<TARGET_FILE:accord-mock>" MOCK_CLIENT="${CMAKE_CURRENT_BINARY_DIR}/cuda_client"
          BUILT="${CMAKE_CURRENT_BINARY_DIR}" SOURCES="${CMAKE_CURRENT_SOURCE_DIR}" PREFIX="${PROJECT_BINARY_DIR}"
          LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}" CMAKE="${CMAKE_COMMAND}")
foreach(suite IN ITEMS Findings Toolkit)
  string(TOLOWER ${suite} name)
  add_test(NAME mock.cuda.${name} COMMAND mock_cuda_tests --gtest_brief=1 --gtest_filter=*Cuda${suite}*)
  set_tests_properties(mock.cuda.${name} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

# The README's example.
add_gpu_program(missing_wait accord-cudacc ${PROJECT_SOURCE_DIR}/docs/examples/missing_wait.cu)
accord_add_mock_test(mock.cuda.example COMMAND ${CMAKE_CURRENT_BINARY_DIR}/missing_wait)
set_tests_properties(mock.cuda.example PROPERTIES PASS_REGULAR_EXPRESSION "HAZARD-.*wait.cu:16.*wait.cu:18")
accord_add_mock_test(mock.cuda.example.mended FAIL_ON warning COMMAND ${CMAKE_CURRENT_BINARY_DIR}/missing_wait mended)
