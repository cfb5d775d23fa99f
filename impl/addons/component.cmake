include_guard()

# Adds accord::<name>, an optional library that sees only the public headers of libaccord. Its OpenCL files
# become strings in <name>_sources.hpp. A THREADED one uses parallel.hpp, which is serial where the compiler has no OpenMP.
function(accord_add_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THREADED" "" "OPENCL;SOURCES")
  find_package(OpenCL REQUIRED)
  accord_count_lines()
  set(target accord_${name})
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  list(TRANSFORM arg_OPENCL PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_OPENCL})
  accord_embed_opencl(${generated}/${name}_sources.hpp ${arg_OPENCL})

  add_library(${target} SHARED ${arg_SOURCES})
  add_library(accord::${name} ALIAS ${target})
  target_include_directories(${target} PRIVATE ${generated}
                             PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PUBLIC accord::accord PRIVATE $<BUILD_INTERFACE:accord_common>)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(arg_THREADED)
    find_package(OpenMP COMPONENTS CXX)
    target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
    target_compile_options(${target} PRIVATE -Wno-unknown-pragmas)
  endif()
  install(TARGETS ${target} EXPORT accord-targets)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/include)
    # Its own headers use OpenCL's types. Those in spec/ do not.
    target_link_libraries(${target} PUBLIC OpenCL::OpenCL)
    install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()
