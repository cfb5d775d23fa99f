# Configures a vendor's project that calls accord_add_conformance_tests(), and checks what its CTest says.
# Variables: MODULE, TOOL, LIBRARY, FOLDER.

file(REMOVE_RECURSE "${FOLDER}")
file(WRITE "${FOLDER}/a project/waivers.toml" "[[waiver]]\nid = 'FREE-NULL-DEVICE'\nreason = 'known'\n")
file(
  WRITE "${FOLDER}/a project/CMakeLists.txt"
  "cmake_minimum_required(VERSION 3.25)
project(vendor NONE)
enable_testing()
include([[${MODULE}]])
add_executable(accord::accord-check IMPORTED)
set_target_properties(accord::accord-check PROPERTIES IMPORTED_LOCATION [[${TOOL}]])
add_library(vendor MODULE IMPORTED)
set_target_properties(vendor PROPERTIES IMPORTED_LOCATION [[${LIBRARY}]])
accord_add_conformance_tests(vendor)
accord_add_conformance_tests(vendor PREFIX waived. ONLY FREE-NULL-DEVICE WAIVERS waivers.toml STRICT)
accord_add_conformance_tests(vendor PREFIX offload. ONLY FREE-NULL-DEVICE !acc)
accord_add_conformance_tests(vendor PREFIX typo. ONLY FREE-NUL)
")
execute_process(COMMAND ${CMAKE_COMMAND} -S "${FOLDER}/a project" -B "${FOLDER}/a build" COMMAND_ERROR_IS_FATAL ANY)

function(expect_from_ctest options)
  execute_process(COMMAND ${CMAKE_CTEST_COMMAND} --test-dir "${FOLDER}/a build" ${options} OUTPUT_VARIABLE output)
  foreach(pattern IN LISTS ARGN)
    if(NOT output MATCHES "${pattern}")
      message(FATAL_ERROR "no match for ${pattern} in:\n${output}")
    endif()
  endforeach()
endfunction()

execute_process(COMMAND ${TOOL} --list OUTPUT_VARIABLE listing)
string(REGEX MATCHALL "\n" lines "${listing}")
list(LENGTH lines count)
expect_from_ctest("-N;-R;^vendor" "Total Tests: ${count}\n")
expect_from_ctest(
  "-R;FREE-NULL|STREAMS-OVERLAP|typo" "vendor.FREE-NULL-DEVICE [.]+\\*\\*\\*Failed" "vendor.FREE-NULL-PINNED [. ]+Passed"
  "vendor.STREAMS-OVERLAP [.]+\\*\\*\\*Skipped" "waived.FREE-NULL-DEVICE [. ]+Passed"
  "offload.FREE-NULL-DEVICE [. ]+Passed" "typo.list [.]+\\*\\*\\*Failed")
