# Tests of libaccord for what the conformance suite cannot see through the C interfaces alone.

find_package(OpenCL REQUIRED)
find_program(OCLGRIND oclgrind)

add_executable(impl_client client.c)
target_link_libraries(impl_client PRIVATE accord::accord)

add_executable(impl_checked_client checked_client.c)
target_link_libraries(impl_checked_client PRIVATE accord::accord OpenCL::OpenCL)

add_library(impl_disguise MODULE disguise.c)
target_compile_definitions(impl_disguise PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(impl_disguise PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

# The rows of the table of habits, so that a new one is tested without a change here.
set(library_folder ${PROJECT_SOURCE_DIR}/impl/library)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_folder}/runtime/habits.hpp)
file(STRINGS ${library_folder}/runtime/habits.hpp habits REGEX "\\.driver = ")
list(TRANSFORM habits REPLACE ".*\"(.*)\".*" "\\1")
list(JOIN habits " " habits_text)

add_executable(
  impl_tests
  blocks_test.cpp
  checked_test.cpp
  device_features_test.cpp
  errors_test.cpp
  grouping_test.cpp
  habits_test.cpp
  launch_test.cpp
  memory_test.cpp
  multiply_test.cpp
  opencl_test.cpp
  process_test.cpp
  scarcity_test.cpp
  streams_test.cpp
  svm_test.cpp
  vendors_test.cpp)
target_include_directories(impl_tests PRIVATE ${library_folder})
target_link_libraries(impl_tests PRIVATE accord::accord accord_common accord_support GTest::gmock_main)
target_compile_definitions(
  impl_tests
  PRIVATE CLIENT="$<TARGET_FILE:impl_client>" INFO="$<TARGET_FILE:accord-info>" MOCK="$<TARGET_FILE:accord-mock>"
          CHECKED_CLIENT="$<TARGET_FILE:impl_checked_client>" DISGUISE="$<TARGET_FILE:impl_disguise>" HABITS="${habits_text}"
          DRIVER_CACHE="${CMAKE_CURRENT_BINARY_DIR}/driver-cache" MANUAL="${PROJECT_SOURCE_DIR}/docs/library/reference.md")
set_target_properties(impl_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(impl_tests impl_client impl_checked_client impl_disguise accord-info accord-mock)

# The library reads its settings once, so each combination is a process of its own.
set(on_pocl ACCORD_BACKEND=opencl_cpu_pocl ACCORD_CACHE=off)
function(add_library_test name filter)
  add_test(NAME impl.${name} COMMAND impl_tests --gtest_filter=${filter})
  set_tests_properties(impl.${name} PROPERTIES ENVIRONMENT "${on_pocl};${ARGN}" TIMEOUT 900)
endfunction()

add_library_test(small Errors.*:OpenCl.*:Heap.*:Launch.*:InFlight.*:Recycling.*)
add_library_test(memory Memory.*)
add_library_test(plain InFlight.*:Memory.*:Recycling.* ACCORD_PLAIN=1)
add_library_test(process Backends.*:Settings.*:Fallback.*:Cache.*:Exit.*)
add_library_test(checked Mock*)
add_library_test(habits Habits.*)
add_library_test(svm Svm.*:Brief.*:Blocks.*:OpenCl.*:Heap.* ACCORD_SVM=1)
add_test(NAME impl.svm.suite COMMAND accord-check --strict --backend opencl_cpu_pocl --only memory,errors,!*4GIB)
set_tests_properties(impl.svm.suite PROPERTIES ENVIRONMENT ACCORD_SVM=1 LABELS full TIMEOUT 1800)
add_library_test(streams Streams.*)
add_library_test(streams.plain Streams.One* ACCORD_PLAIN=1)
add_library_test(streams.nvidia Streams.One* ACCORD_HABITS=nvidia)
set_tests_properties(impl.streams.plain PROPERTIES LABELS full)
add_library_test(blocks Blocks.*:LargeBlocks.*)
add_library_test(growth Growth.* ACCORD_SPECIALIZE=never POCL_MAX_PTHREAD_COUNT=4)
add_library_test(specialization Specialization.*)
set(grouping ACCORD_KERNELS=portable ACCORD_SPECIALIZE=always)
add_library_test(grouping Grouping.* ${grouping})
add_library_test(like_shapes LikeShapes.* ACCORD_KERNELS=portable)
foreach(path cpu portable simple)
  set(forced ACCORD_KERNELS=${path} EXPECTED_PATH=${path})
  add_library_test(${path}.general Brief.*:Multiply.*:All/Tiles.* ${forced} ACCORD_SPECIALIZE=never)
  add_library_test(${path}.special Brief.* ${forced} ACCORD_SPECIALIZE=always)
  add_library_test(${path}.special.all_shapes Multiply.* ${forced} ACCORD_SPECIALIZE=always)
  set_tests_properties(impl.${path}.special.all_shapes PROPERTIES LABELS full)
endforeach()

function(add_library_mock_test name filter)
  accord_add_mock_test(impl.mock.${name} COMMAND impl_tests --gtest_filter=${filter} ${ARGN})
endfunction()

add_library_mock_test(no_doubles WithoutDoubles.* PROFILE minimal)
add_library_mock_test(no_long_atomics WithoutLongAtomics.* SCENARIO no_long_atomics.toml)
add_library_mock_test(no_svm WithoutSvm.* PROFILE minimal)
add_library_mock_test(svm Svm.* FAIL_ON leak)
set_tests_properties(impl.mock.no_svm impl.mock.svm PROPERTIES ENVIRONMENT ACCORD_SVM=1)
add_library_mock_test(failed_command FailedCommand.* FAULTS command:on=fill)
add_library_mock_test(failed_build FailedBuild.* FAULTS build)
set_tests_properties(impl.mock.failed_build PROPERTIES ENVIRONMENT ACCORD_SPECIALIZE=always)
add_library_mock_test(grouping Grouping.Keeps* FAIL_ON leak)
set_tests_properties(impl.mock.grouping PROPERTIES ENVIRONMENT "${grouping}" LABELS full)
add_library_mock_test(awkward InFlight.*:Memory.L*:Brief.* PROFILE awkward)

add_library_mock_test(amd AmdsDriver.* PROFILE mi250x)
add_library_mock_test(intel IntelsDriver.* PROFILE max1550)
foreach(row amd intel)
  set_tests_properties(impl.mock.${row} PROPERTIES ENVIRONMENT ACCORD_HABITS=${row})
endforeach()

add_executable(impl_sweep_client sweep_client.c)
target_link_libraries(impl_sweep_client PRIVATE accord::accord OpenCL::OpenCL)
target_compile_definitions(impl_sweep_client PRIVATE CL_TARGET_OPENCL_VERSION=120)
accord_add_mock_test(impl.sweep COMMAND impl_sweep_client OPTIONS --sweep-faults)

# Each row of habits, plain and not. The profile "awkward" starts nothing before a flush.
set(brief_suite PINNED-FREE-WAITS-FOR-WORK,EVENT-*-MAKES-PROGRESS)
# The long runs leave out what no habit changes: the kernels' arithmetic, and long series of sizes.
string(JOIN "," long_suite life-cycle threads errors streams order events memory programs mock PAGEABLE-IN-STREAM-ORDER
       KERNEL-IN-STREAM-ORDER KERNEL-KEEPS-FREED-INPUTS KERNEL-THREADS SMM-TWO-STREAMS
       !ORDER-AFTER-LONG-USE !FREE-RETURNS-MEMORY !ALLOCATIONS-UNLIMITED !*4GIB)
set(profile_of_nvidia h100)
set(profile_of_amd mi250x)
set(profile_of_intel max1550)
foreach(row IN LISTS habits)
  set(fitting_profile awkward)
  if(DEFINED profile_of_${row})
    set(fitting_profile ${profile_of_${row}})
  endif()
  foreach(plain 0 1)
    set(name impl.${row})
    if(plain)
      set(name ${name}.plain)
    endif()
    set(suite accord-check --strict --mock --schedule lazy)
    add_test(NAME ${name}.suite COMMAND ${suite} --profile awkward --only ${brief_suite})
    add_test(NAME ${name}.suite.long COMMAND ${suite} --profile ${fitting_profile} --only ${long_suite})
    accord_add_mock_test(${name}.scarcity SCENARIO small_memory.toml FAIL_ON leak
                         COMMAND impl_tests --gtest_filter=Scarce.*:Faulty.*:Streams.Up*)
    accord_add_mock_test(${name}.sweep FAIL_ON leak COMMAND impl_sweep_client itself)
    accord_add_mock_test(${name}.sweep.whole COMMAND impl_sweep_client multiply OPTIONS --sweep-faults --timeout 120)
    set_tests_properties(${name}.suite ${name}.suite.long ${name}.scarcity ${name}.sweep ${name}.sweep.whole
                         PROPERTIES ENVIRONMENT "ACCORD_HABITS=${row};ACCORD_PLAIN=${plain};ACCORD_CACHE=off" TIMEOUT 1800)
    set_tests_properties(${name}.suite.long ${name}.sweep.whole PROPERTIES LABELS full)
  endforeach()
endforeach()

function(add_oclgrind_test name filter)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT;OPTIONS")
  add_test(NAME impl.oclgrind.${name}
           COMMAND ${CMAKE_COMMAND} -DOCLGRIND=${OCLGRIND} -DPROGRAM=$<TARGET_FILE:impl_tests> -DFILTER=${filter}
                   -DLOG=${CMAKE_CURRENT_BINARY_DIR}/oclgrind.${name}.log ${arg_OPTIONS}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.cmake)
  # Plain, because a recycled buffer can be larger than asked for and would hide an overrun.
  set_tests_properties(impl.oclgrind.${name} PROPERTIES ENVIRONMENT "ACCORD_PLAIN=1;${arg_ENVIRONMENT}" TIMEOUT 900)
endfunction()

if(OCLGRIND)
  foreach(path cpu portable simple)
    set(forced ACCORD_KERNELS=${path} EXPECTED_PATH=${path})
    add_oclgrind_test(${path}.general Brief.* ENVIRONMENT ${forced} ACCORD_SPECIALIZE=never)
    add_oclgrind_test(${path}.special Brief.* ENVIRONMENT ${forced} ACCORD_SPECIALIZE=always)
  endforeach()
  add_oclgrind_test(blocks Blocks.*)
  add_oclgrind_test(planted_race Planted.* OPTIONS "-DEXPECT=data race")
else()
  message(WARNING "oclgrind was not found, so the kernels are not checked for races and bounds")
endif()

foreach(library accord accord_serial)
  add_test(NAME impl.symbols.${library}
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:${library}>
                   -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/symbols.txt -P ${CMAKE_CURRENT_SOURCE_DIR}/symbols.cmake)
endforeach()

# With no argument the client exits with the answer of libsmm_acc_is_thread_safe.
add_executable(impl_serial_client client.c)
target_link_libraries(impl_serial_client PRIVATE accord::serial)
add_test(NAME impl.serial COMMAND impl_serial_client)

add_executable(impl_example ${PROJECT_SOURCE_DIR}/docs/examples/own_kernel.c)
target_link_libraries(impl_example PRIVATE accord::static OpenCL::OpenCL)
add_test(NAME impl.example COMMAND impl_example)
set_tests_properties(impl.example PROPERTIES ENVIRONMENT "${on_pocl}" PASS_REGULAR_EXPRESSION "^1 2 30 40\n$")
accord_add_mock_test(impl.example.mock FAIL_ON warning COMMAND impl_example)

add_executable(impl_soak soak.cpp)
target_link_libraries(impl_soak PRIVATE accord::accord Threads::Threads)
add_test(NAME impl.soak COMMAND impl_soak 200000)
add_test(NAME impl.soak.long COMMAND impl_soak 10000000)
set_tests_properties(impl.soak.long PROPERTIES LABELS full)
# A kernel compiled halfway through would count as growth.
set_tests_properties(impl.soak impl.soak.long PROPERTIES ENVIRONMENT "${on_pocl};ACCORD_SPECIALIZE=never" TIMEOUT 1800)
add_test(NAME impl.soak.brief COMMAND impl_soak 20000)
set_tests_properties(impl.soak.brief PROPERTIES ENVIRONMENT "${on_pocl}" TIMEOUT 900)
accord_add_mock_test(impl.soak.mock FAIL_ON leak COMMAND impl_soak 5000)

run_under_sanitizers(
  TARGETS impl_soak impl_sweep_client impl_tests
  TESTS impl.small impl.soak.brief impl.soak.mock impl.sweep impl.nvidia.scarcity impl.mock.failed_command impl.mock.failed_build)
