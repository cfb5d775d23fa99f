#[=[
accord_add_mock_test(<name> COMMAND <target or program> [<argument>...]
                     [PROFILE <name>] [SCENARIO <file>] [SCHEDULE <name>] [SEED <n>]
                     [FAULTS <spec>...] [FAIL_ON <kind>...] [OPTIONS <accord-mock option>...]
                     [WORKING_DIRECTORY <folder>])

Adds a test that runs the command under accord-mock. A relative SCENARIO is in the current source folder.
#]=]
function(accord_add_mock_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROFILE;SCENARIO;SCHEDULE;SEED;WORKING_DIRECTORY"
                        "COMMAND;FAULTS;FAIL_ON;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "accord_add_mock_test(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "accord_add_mock_test(${name}) needs a COMMAND, and a value after each keyword")
  elseif(NOT TARGET accord::accord-mock)
    message(FATAL_ERROR "accord_add_mock_test(${name}): Accord was built with ACCORD_TOOLS=OFF")
  endif()

  if(DEFINED arg_SCENARIO)
    cmake_path(ABSOLUTE_PATH arg_SCENARIO)
  endif()
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  set(options ${arg_OPTIONS})
  set(keywords PROFILE SCENARIO SCHEDULE SEED FAULTS FAIL_ON)
  set(flags --profile --scenario --schedule --seed --fault --fail-on)
  foreach(keyword flag IN ZIP_LISTS keywords flags)
    foreach(value IN LISTS arg_${keyword})
      list(APPEND options ${flag} "${value}")
    endforeach()
  endforeach()

  # The program may be a target that is defined later. Its arguments stay as they were parsed, since any
  # list operation would split one that holds a semicolon.
  string(REGEX MATCH "^[^;]*" program "${arg_COMMAND}")
  string(LENGTH "${program}" length)
  string(SUBSTRING "${arg_COMMAND}" ${length} -1 arguments)
  if(program MATCHES "^[A-Za-z0-9_.+:-]+$")
    set(file "$<TARGET_FILE:$<IF:$<TARGET_EXISTS:${program}>,${program},accord::accord-mock>>")
    set(program "$<IF:$<TARGET_EXISTS:${program}>,${file},${program}>")
  endif()
  add_test(NAME ${name} COMMAND accord::accord-mock ${options} -- "${program}" ${arguments}
           WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}")
endfunction()
