find_package(OpenCL REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(add_opencl_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE accord_spec OpenCL::OpenCL Threads::Threads)
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_1_APIS
                                             CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/mockdev)
  add_dependencies(${name} accord-mock)
endfunction()

# For clients whose source lines the tests look for in findings.
function(keep_call_lines)
  foreach(client IN LISTS ARGN)
    target_compile_options(${client} PRIVATE -g1 -fno-optimize-sibling-calls)
  endforeach()
endfunction()

# The manual's program that lacks a wait.
add_executable(mock_stream_client stream_client.c)
target_link_libraries(mock_stream_client PRIVATE accord::accord)
keep_call_lines(mock_stream_client)

add_subdirectory(layers)
add_subdirectory(device)
add_subdirectory(hazards)
add_subdirectory(exact)
add_subdirectory(cuda)
add_subdirectory(tool)
add_subdirectory(bench)
add_subdirectory(outside)

# The manual's example, as part of this build.
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/mock example)
