#[=[
accord_add_conformance_tests(<target> [PREFIX <text>] [ONLY <pattern>...] [WAIVERS <file>] [STRICT]
                             [OPTIONS <accord-check option>...])

Adds a test for each requirement, which runs accord-check on the shared library <target>. Its name is the prefix
(<target>. by default) and the requirement's id, and its labels are "conformance" and the requirement's level.
A requirement that does not apply is skipped. A relative WAIVERS is in the current source folder.
#]=]
function(accord_add_conformance_tests target)
  set(call "accord_add_conformance_tests(${target})")
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "PREFIX;WAIVERS" "ONLY;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${call} needs a value after ${arg_KEYWORDS_MISSING_VALUES}")
  elseif(NOT TARGET accord::accord-check)
    message(FATAL_ERROR "${call}: Accord was built with ACCORD_TOOLS=OFF")
  elseif(NOT TARGET ${target})
    message(FATAL_ERROR "${call}: there is no such target")
  endif()
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(SHARED|MODULE|UNKNOWN)_LIBRARY$")
    message(FATAL_ERROR "${call} needs a shared library; accord_add_adapter() makes one")
  endif()

  if(NOT DEFINED arg_PREFIX)
    set(arg_PREFIX ${target}.)
  endif()
  if(arg_STRICT)
    list(APPEND arg_OPTIONS --strict)
  endif()
  if(DEFINED arg_WAIVERS)
    cmake_path(ABSOLUTE_PATH arg_WAIVERS)
    list(APPEND arg_OPTIONS --waivers "${arg_WAIVERS}")
  endif()

  # CTest asks for the list when it starts, since accord-check may not have been built yet.
  string(MD5 key "${target};${arg_PREFIX}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/accord-tests-${key}")
  file(
    GENERATE
    OUTPUT "${script}-$<CONFIG>.cmake"
    CONTENT
      "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/conformance/list_tests.cmake]==])
accord_list_conformance_tests([==[$<TARGET_FILE:accord::accord-check>]==] [==[$<TARGET_FILE:${target}>]==]
                              [==[${arg_PREFIX}]==] [==[${arg_ONLY}]==] [==[${arg_OPTIONS}]==])
")
  get_property(several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configuration "${CMAKE_BUILD_TYPE}")
  if(several_configurations)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE "${script}.cmake" "include(\"\${CMAKE_CURRENT_LIST_DIR}/accord-tests-${key}-${configuration}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
