# The project's own tests. Those labelled "full" run only in ci/full.

find_package(GTest CONFIG REQUIRED)

# Test programs and fixtures stay out of the folders that mirror an install prefix.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)

# What ci/sanitize builds and runs. Tests that measure, or that start programs from elsewhere, stay out of it.
add_custom_target(sanitized DEPENDS accord-mock)
function(run_under_sanitizers)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "TARGETS;TESTS")
  add_dependencies(sanitized ${arg_TARGETS})
  set_property(TEST ${arg_TESTS} APPEND PROPERTY LABELS sanitized)
endfunction()

add_subdirectory(support)
add_subdirectory(impl)
add_subdirectory(kernels)
add_subdirectory(mockdev)
add_subdirectory(conformance)
add_subdirectory(mutants)
add_subdirectory(harness)
add_subdirectory(bench)
if(ACCORD_ASSEMBLY)
  add_subdirectory(assembly)
endif()
if(ACCORD_PAGED)
  add_subdirectory(paged)
endif()
if(ACCORD_PYTHON)
  add_subdirectory(python)
endif()
if(ACCORD_ASSEMBLY AND ACCORD_PAGED AND ACCORD_PYTHON)
  add_subdirectory(release)
endif()
