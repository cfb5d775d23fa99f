#[=[
accord_add_adapter(<name> [OFFLOAD_HEADER <header>] [LANGUAGE C|CXX] [ARCHIVES <static library>...]
                   [SOURCES <file>...] [LIBRARIES <library>...] [INCLUDE_DIRECTORIES <folder>...]
                   [DEFINITIONS <definition>...])

Builds lib<name>.so, which accord-check can load, from a backend that is not one shared library.

OFFLOAD_HEADER defines the 25 offload functions inline, as CP2K's offload_runtime.h does for CUDA and HIP.
It is compiled as LANGUAGE, by default C. ARCHIVES are linked whole, and must be position-independent.
The functions of shared LIBRARIES count as its own.
#]=]
function(accord_add_adapter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OFFLOAD_HEADER;LANGUAGE"
                        "ARCHIVES;SOURCES;LIBRARIES;INCLUDE_DIRECTORIES;DEFINITIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "accord_add_adapter(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_OFFLOAD_HEADER AND NOT arg_ARCHIVES AND NOT arg_SOURCES AND NOT arg_LIBRARIES)
    message(FATAL_ERROR "accord_add_adapter(${name}) needs OFFLOAD_HEADER, ARCHIVES, SOURCES or LIBRARIES")
  elseif(NOT TARGET accord::loader)
    message(FATAL_ERROR "accord_add_adapter(${name}): Accord was built with ACCORD_TOOLS=OFF")
  endif()
  if(NOT arg_LANGUAGE)
    get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
    set(arg_LANGUAGE CXX)
    if(C IN_LIST enabled)
      set(arg_LANGUAGE C)
    endif()
  endif()
  if(arg_LANGUAGE STREQUAL "C")
    set(suffix c)
  elseif(arg_LANGUAGE STREQUAL "CXX")
    set(suffix cpp)
  else()
    message(FATAL_ERROR "accord_add_adapter(${name}): LANGUAGE is C or CXX, not ${arg_LANGUAGE}")
  endif()

  set(parts exports)
  if(arg_OFFLOAD_HEADER)
    list(APPEND parts addresses)
    # A header that is not here may be in one of the include directories.
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${arg_OFFLOAD_HEADER}")
      cmake_path(ABSOLUTE_PATH arg_OFFLOAD_HEADER)
    endif()
    list(APPEND arg_DEFINITIONS "ACCORD_OFFLOAD_HEADER=\"${arg_OFFLOAD_HEADER}\"")
  endif()
  foreach(part IN LISTS parts)
    set(copy "${CMAKE_CURRENT_BINARY_DIR}/${name}.adapter/${part}.${suffix}")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/adapter/${part}.c" "${copy}" COPYONLY)
    list(APPEND arg_SOURCES "${copy}")
  endforeach()

  add_library(${name} MODULE ${arg_SOURCES})
  # The two parts define the same names, so they cannot share a translation unit.
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF C_VISIBILITY_PRESET default CXX_VISIBILITY_PRESET default)
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  target_include_directories(${name} PRIVATE ${arg_INCLUDE_DIRECTORIES}
                                             $<TARGET_PROPERTY:accord::loader,INTERFACE_INCLUDE_DIRECTORIES>)
  foreach(archive IN LISTS arg_ARCHIVES)
    target_link_libraries(${name} PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${archive}>")
  endforeach()
  # The adapter itself may call nothing in a library that supplies one of the interfaces.
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()
