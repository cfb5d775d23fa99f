# Each C file is a backend with one defect, in the folder of the requirement that its first line names; mutant.h has
# the forms of that line. A test has the folder's name and the requirement's id as labels.

find_package(OpenMP REQUIRED COMPONENTS C)

# Adds a test that passes if accord-check says of the library what the claim says.
function(add_claim_test name library claim)
  set(ending "( by hanging| by crashing at exit| by crashing in ([A-Za-z0-9_]+))?")
  if(NOT claim MATCHES "(Breaks|Flips) ([A-Z0-9-]+)( to (yes|no))?( on the mock's ([a-z0-9-]+))?${ending}\\.")
    message(FATAL_ERROR "${name} does not begin by naming the requirement that it breaks")
  endif()
  set(id ${CMAKE_MATCH_2})
  set(options --only ${id} --strict --reproducers ${CMAKE_CURRENT_BINARY_DIR})
  if(CMAKE_MATCH_6)
    list(APPEND options --mock --profile ${CMAKE_MATCH_6} --schedule lazy)
  endif()

  # A crash or a time-out counts only where it is the defect, so that a slow machine or a slip in the mutant cannot
  # stand in for a check.
  set(expected "\nFAIL  ${id} .*NOT CONFORMANT")
  set(crash "\nCRASH ${id} [^\n]*\n[^\n]*")
  # A check does only what fits in a share of this time, and must not do less on a busy machine.
  set(timeout 240)
  if(CMAKE_MATCH_3)
    set(expected "\n${CMAKE_MATCH_4} +${id} .observed.  [^\n]*\n")
  elseif(CMAKE_MATCH_8)
    list(APPEND expected "${crash} (in|and) ${CMAKE_MATCH_8}\\(.*NOT CONFORMANT")
  elseif(CMAKE_MATCH_7 STREQUAL " by crashing at exit")
    set(expected "${crash}main returned.*NOT CONFORMANT")
  elseif(CMAKE_MATCH_7)
    set(timeout 3)
    set(expected "\nTIMEOUT ${id} .*NOT CONFORMANT")
  endif()
  add_test(NAME ${name} COMMAND accord-check --backend $<TARGET_FILE:${library}> --timeout ${timeout} ${options})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}" ENVIRONMENT ACCORD_CACHE=off
                                          LABELS "${ARGN};${id}")
  if(CMAKE_MATCH_3)
    # An observation that ends in a crash also reads "no".
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "the process ended with|: still in ")
  endif()
endfunction()

set(library_of_grids accord_grid)
set(library_of_plane-waves accord_pw)
file(GLOB mutants CONFIGURE_DEPENDS */*.c)
add_custom_target(mutants)
foreach(source IN LISTS mutants)
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME topic)
  set(unchanged accord)
  if(DEFINED library_of_${topic})
    set(unchanged ${library_of_${topic}})
  endif()
  if(NOT TARGET ${unchanged})
    continue()
  endif()

  add_library(mutant_${name} MODULE ${source})
  set_target_properties(mutant_${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_definitions(mutant_${name} PRIVATE _GNU_SOURCE)
  target_include_directories(mutant_${name} PRIVATE .)
  target_link_options(mutant_${name} PRIVATE LINKER:--no-as-needed)
  # A whole backend of its own must not find the functions that it lacks in libaccord.
  file(STRINGS ${source} stands_alone REGEX "host_offload.h")
  if(stands_alone)
    target_link_libraries(mutant_${name} PRIVATE accord::spec)
    target_include_directories(mutant_${name} PRIVATE ../conformance)
  else()
    target_link_libraries(mutant_${name} PRIVATE ${unchanged} OpenMP::OpenMP_C)
  endif()
  add_dependencies(mutants mutant_${name})

  file(STRINGS ${source} claim LIMIT_COUNT 1)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  add_claim_test(mutant.${name} mutant_${name} "${claim}" ${topic})
  # It is a flip only if the library without the change gives the other answer.
  if(claim MATCHES "^(.*) to yes(.*)$")
    add_claim_test(mutant.${name}.unchanged ${unchanged} "${CMAKE_MATCH_1} to no${CMAKE_MATCH_2}")
  elseif(claim MATCHES "^(.*) to no(.*)$")
    add_claim_test(mutant.${name}.unchanged ${unchanged} "${CMAKE_MATCH_1} to yes${CMAKE_MATCH_2}")
  endif()
endforeach()

# Each takes up to a minute.
set_property(TEST mutant.kernel_on_side_queue mutant.memset_on_side_queue mutant.transpose_on_side_queue
                  mutant.device_syncs_are_merged mutant.event_sync_gives_up mutant.record_slots_come_round
                  mutant.empty_copy_is_taken_for_idle mutant.signal_ends_a_wait mutant.streams_numbered_by_thread
                  mutant.teams_share_staging mutant.kernel_limit_is_built_in mutant.minus_zeros_become_a_memset
                  mutant.finalize_hides_offload_streams mutant.sync_memset_passes_queued_readers
                  mutant.evicted_kernel_is_still_found mutant.odd_copy_after_memset mutant.batch_after_copy_loses_a_task
                  mutant.free_overlooks_pending_memset
             APPEND PROPERTY LABELS full)

add_claim_test(claims.unstated_crash mutant_name_must_exist "Breaks STREAM-NAME-OPTIONAL.")
add_claim_test(claims.crash_elsewhere mutant_name_must_exist
               "Breaks STREAM-NAME-OPTIONAL by crashing in c_dbcsr_acc_stream_sync.")
set_tests_properties(claims.unstated_crash claims.crash_elsewhere PROPERTIES WILL_FAIL ON LABELS "")
