# What the builds of CP2K and DBCSR need from the package libxstream beside its target and variables.

# CP2K's dbm_multiply_opencl.c is written against LIBXSTREAM's internals. libaccord exports the one function
# that the file defines, so no target in the directory, or below it, compiles the file.
function(_accord_leave_out_dbm_kernel directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "(^|/)dbm_multiply_opencl\\.c$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}")
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES HEADER_FILE_ONLY ON)
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _accord_leave_out_dbm_kernel("${child}")
  endforeach()
endfunction()

# Deferred, because the client defines its targets after it has found the package.
cmake_language(DEFER CALL _accord_leave_out_dbm_kernel "${CMAKE_CURRENT_SOURCE_DIR}")

# Later LIBXSTREAM revisions add their kernels to a client's target through these three functions.

function(libxstream_add_smm target)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../smm/smm_acc.c")
endfunction()

function(libxstream_add_dbm target)
  # Nothing to add: the client links libxstream::libxstream, and that holds the kernel.
endfunction()

function(libxstream_add_grid target)
  message(STATUS "libaccord has no grid kernels: ${target} computes grids on the CPU")
  target_compile_definitions(${target} PRIVATE __NO_OFFLOAD_GRID)
endfunction()
