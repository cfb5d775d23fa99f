# libaccord, the reference library.

find_package(OpenCL REQUIRED)
accord_count_lines()

file(GLOB opencl_sources CONFIGURE_DEPENDS runtime/*.cl kernels/*.cl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/sources.hpp)
# Written while configuring, so that clang-tidy finds it before any build.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${opencl_sources})
accord_embed_opencl(${embedded} ${opencl_sources})

add_library(
  accord_objects OBJECT
  api/acc.cpp
  api/accord.cpp
  api/boundary.cpp
  api/kernels.cpp
  api/offload.cpp
  api/opencl.cpp
  kernels/blocks.cpp
  kernels/grouping.cpp
  kernels/multiply.cpp
  kernels/path_cpu.cpp
  kernels/path_portable.cpp
  kernels/path_simple.cpp
  kernels/path_tensor.cpp
  kernels/plan.cpp
  kernels/proof.cpp
  kernels/stacks.cpp
  runtime/awaited_ranges.cpp
  runtime/background.cpp
  runtime/binary_cache.cpp
  runtime/context.cpp
  runtime/counters.cpp
  runtime/device.cpp
  runtime/device_groups.cpp
  runtime/exit.cpp
  runtime/globals.cpp
  runtime/host_pages.cpp
  runtime/memory.cpp
  runtime/messages.cpp
  runtime/programs.cpp
  runtime/settings.cpp
  runtime/state.cpp
  runtime/stream.cpp
  runtime/svm.cpp
  runtime/transfer.cpp)
target_include_directories(accord_objects PRIVATE . include ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(accord_objects PRIVATE ACCORD_VERSION="${PROJECT_VERSION}")
target_link_libraries(accord_objects PRIVATE accord::spec accord_common)
# The files are small and share the same standard headers: one unit builds several times sooner than many.
set_target_properties(accord_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

function(accord_add_library target type export_name for_openmp)
  add_library(${target} ${type} $<TARGET_OBJECTS:accord_objects> api/thread_safety.cpp)
  target_compile_definitions(${target} PRIVATE ACCORD_FOR_OPENMP=${for_openmp})
  add_library(accord::${export_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PUBLIC accord::spec PRIVATE OpenCL::OpenCL Threads::Threads)
  if(type STREQUAL "SHARED")
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                               LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    # nodelete: the library's exit handler and its state must outlast a dlclose.
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                        LINKER:-z,nodelete)
  endif()
  install(TARGETS ${target} EXPORT accord-targets)
endfunction()

accord_add_library(accord SHARED accord 1)
accord_add_library(accord_serial SHARED serial 0)
accord_add_library(accord_static STATIC static 1)
set_target_properties(accord_static PROPERTIES OUTPUT_NAME accord)
if(ACCORD_COVERAGE)
  target_link_options(accord_static INTERFACE --coverage)
endif()
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# Its paths are relative to the file itself, so that a prefix can be moved.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(accord.pc.in accord.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/accord.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
