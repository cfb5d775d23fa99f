# What the builds of CP2K and DBCSR need from the package libxstream beside its target and variables.

option(ACCORD_CP2K_GRID "Give CP2K the grid kernels of libaccord" ON)
if(ACCORD_CP2K_GRID AND TARGET accord::grid)
  # CP2K offers this option only with CUDA and HIP, and reads the variable after it has found this package.
  set(CP2K_ENABLE_GRID_GPU ON)
endif()

option(ACCORD_CP2K_PW "Give CP2K the Fourier transforms of libaccord" ON)
# FFTW serves where the device does not.
if(ACCORD_CP2K_PW AND TARGET accord::pw AND CP2K_USE_FFTW3)
  set(CP2K_ENABLE_PW_GPU ON)
endif()

# Lists a target's sources of one name, with full paths.
function(_accord_find_sources result target name)
  get_target_property(sources ${target} SOURCES)
  get_target_property(directory ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "(^|/)${name}$")
  list(TRANSFORM sources PREPEND "${directory}/" REGEX "^[^/]")
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# Not target_link_libraries, which allows a target only one of its two signatures.
function(_accord_link target library)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${library}>)
endfunction()

function(_accord_attach_grid target dispatcher)
  set(definitions)
  foreach(call create free collocate integrate)
    list(APPEND definitions grid_gpu_${call}_task_list=accord_choose_${call}_task_list)
  endforeach()
  # Before libxstream_add_grid, CP2K calls a GPU's grid code only for CUDA and HIP, and frees its lists only with the
  # second macro. The file includes no header of either.
  get_target_property(asked ${target} ACCORD_GRID_ASKED_FOR)
  if(NOT asked)
    list(APPEND definitions __OFFLOAD_HIP __OFFLOAD)
  endif()
  set_property(SOURCE "${dispatcher}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS ${definitions})

  set(choice "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../cp2k/accord_grid_choice.c")
  cmake_path(GET dispatcher PARENT_PATH grid_folder)
  target_sources(${target} PRIVATE "${choice}")
  set_property(SOURCE "${choice}" TARGET_DIRECTORY ${target} PROPERTY INCLUDE_DIRECTORIES "${grid_folder}")
  _accord_link(${target} accord::grid)
endfunction()

# CP2K's own file compiles to nothing for OpenCL.
function(_accord_attach_pw target own_file)
  set(choice "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../cp2k/accord_pw_choice.c")
  cmake_path(GET own_file PARENT_PATH gpu_folder)
  target_sources(${target} PRIVATE "${choice}")
  set_property(SOURCE "${choice}" TARGET_DIRECTORY ${target} PROPERTY INCLUDE_DIRECTORIES "${gpu_folder}/..")
  _accord_link(${target} accord::pw)
endfunction()

function(_accord_adapt_targets directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    # This file is written against LIBXSTREAM's internals. libaccord exports the one function that it defines.
    _accord_find_sources(dbm_kernel ${target} "dbm_multiply_opencl\\.c")
    if(dbm_kernel)
      set_source_files_properties(${dbm_kernel} TARGET_DIRECTORY ${target} PROPERTIES HEADER_FILE_ONLY ON)
    endif()
    _accord_find_sources(dispatcher ${target} "grid_task_list\\.c")
    if(dispatcher AND ACCORD_CP2K_GRID AND TARGET accord::grid)
      list(GET dispatcher 0 dispatcher)
      _accord_attach_grid(${target} "${dispatcher}")
    endif()
    _accord_find_sources(transforms ${target} "pw_gpu_internal\\.c")
    if(transforms AND CP2K_ENABLE_PW_GPU)
      list(GET transforms 0 transforms)
      _accord_attach_pw(${target} "${transforms}")
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _accord_adapt_targets("${child}")
  endforeach()
endfunction()

# Deferred, because the client defines its targets after it has found the package.
cmake_language(DEFER CALL _accord_adapt_targets "${CMAKE_CURRENT_SOURCE_DIR}")

# Later LIBXSTREAM revisions add their kernels to a client's target through these three functions.

function(libxstream_add_smm target)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../smm/smm_acc.c")
endfunction()

function(libxstream_add_dbm target)
  # Nothing to add: the client links libxstream::libxstream, and that holds the kernel.
endfunction()

function(libxstream_add_grid target)
  if(ACCORD_CP2K_GRID AND TARGET accord::grid)
    set_property(TARGET ${target} PROPERTY ACCORD_GRID_ASKED_FOR ON)
    _accord_link(${target} accord::grid)
  else()
    message(STATUS "${target} computes grids on the CPU")
    target_compile_definitions(${target} PRIVATE __NO_OFFLOAD_GRID)
  endif()
endfunction()
