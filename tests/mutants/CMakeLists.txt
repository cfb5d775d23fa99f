# Each C file is a backend with one defect, in the folder of the requirement that its first line names. Its test
# passes if accord-check fails that requirement, and has the folder's name and the requirement's id as labels.

find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB mutants CONFIGURE_DEPENDS */*.c)
add_custom_target(mutants)
foreach(source IN LISTS mutants)
  get_filename_component(name ${source} NAME_WE)
  get_filename_component(topic ${source} DIRECTORY)
  get_filename_component(topic ${topic} NAME)
  file(STRINGS ${source} first_line LIMIT_COUNT 1)
  if(NOT first_line MATCHES "Breaks ([A-Z0-9-]+)( on the mock's ([a-z0-9-]+))?( by hanging)?\\.")
    message(FATAL_ERROR "${source} does not begin by naming the requirement that it breaks")
  endif()
  set(id ${CMAKE_MATCH_1})
  set(options --only ${id} --strict --reproducers ${CMAKE_CURRENT_BINARY_DIR})
  # A time-out counts only where it is the defect, so that a slow machine cannot stand in for a check.
  set(verdict "FAIL |CRASH")
  if(CMAKE_MATCH_3)
    list(APPEND options --mock --profile ${CMAKE_MATCH_3} --schedule lazy)
  endif()
  if(CMAKE_MATCH_4)
    list(APPEND options --timeout 3)
    set(verdict TIMEOUT)
  endif()

  add_library(mutant_${name} MODULE ${source})
  set_target_properties(mutant_${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_definitions(mutant_${name} PRIVATE _GNU_SOURCE)
  target_include_directories(mutant_${name} PRIVATE .)
  target_link_options(mutant_${name} PRIVATE LINKER:--no-as-needed)
  # A library that lacks a function cannot link one that has it.
  if(name MATCHES "_not_exported$")
    target_link_libraries(mutant_${name} PRIVATE accord::spec)
    target_include_directories(mutant_${name} PRIVATE ../conformance)
  else()
    target_link_libraries(mutant_${name} PRIVATE accord::accord OpenMP::OpenMP_C)
  endif()
  add_dependencies(mutants mutant_${name})
  add_test(NAME mutant.${name} COMMAND accord-check --backend $<TARGET_FILE:mutant_${name}> ${options})
  set_tests_properties(mutant.${name} PROPERTIES PASS_REGULAR_EXPRESSION "\n(${verdict}) ${id} .*NOT CONFORMANT"
                                                 ENVIRONMENT ACCORD_CACHE=off LABELS "${topic};${id}")
endforeach()
