# The part of accord_add_conformance_tests() that runs inside CTest.

function(accord_list_conformance_tests tool library prefix patterns options)
  list(TRANSFORM patterns PREPEND --only= OUTPUT_VARIABLE selection)
  execute_process(COMMAND "${tool}" --list ${selection} OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    # A test that fails with the reason, so that an empty list does not pass.
    add_test("${prefix}list" "${tool}" --list ${selection})
    set_tests_properties("${prefix}list" PROPERTIES LABELS conformance)
    return()
  endif()

  # An interface that a pattern leaves out stays out of each test.
  list(FILTER selection INCLUDE REGEX "^--only=!")
  string(REGEX MATCHALL "\n[A-Z0-9-]+ +[a-z]+" requirements "\n${listing}")
  foreach(requirement IN LISTS requirements)
    string(REGEX MATCH "([A-Z0-9-]+) +([a-z]+)" requirement "${requirement}")
    set(name "${prefix}${CMAKE_MATCH_1}")
    add_test("${name}" "${tool}" --backend "${library}" --only ${CMAKE_MATCH_1} ${selection} ${options})
    # Some checks fill the device's memory, or measure it.
    set_tests_properties("${name}" PROPERTIES LABELS "conformance;${CMAKE_MATCH_2}" RESOURCE_LOCK accord_device
                                              SKIP_REGULAR_EXPRESSION "\nNOT CHECKED [^\n]*\n$")
  endforeach()
endfunction()
