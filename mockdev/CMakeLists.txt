# The mock device, and accord-mock, which runs a command on it. Each folder builds on those before it.
accord_count_lines()

# A layer that serves any API, made of its folder's sources: accord_mock_layer(NAME DEPENDENCIES...).
function(accord_mock_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  target_compile_options(${name} PRIVATE "-include${PROJECT_SOURCE_DIR}/mockdev/no_opencl.hpp")
endfunction()

add_subdirectory(exact)
add_subdirectory(config)
add_subdirectory(core)
add_subdirectory(checkers)
add_subdirectory(host)
add_subdirectory(opencl)
add_subdirectory(cuda)

# The front ends' tables of calls. Whatever links the settings needs them, as objects of its own.
add_library(accord_mock_front_ends OBJECT front_ends.cpp)
target_link_libraries(accord_mock_front_ends PUBLIC accord_mock_opencl_calls accord_mock_cuda_calls)

# All front ends are in one module, so that a process has one simulated machine whichever APIs it uses.
add_library(accord_mock_driver MODULE)
target_link_libraries(accord_mock_driver PRIVATE accord_mock_opencl $<TARGET_NAME_IF_EXISTS:accord_mock_cuda>
                                                 accord_mock_front_ends)
# Programs for CUDA and HIP link it under other names, and must then look for this one.
target_link_options(accord_mock_driver PRIVATE LINKER:-soname,libaccord_mock_driver.so)
# It stays loaded, because its exit handlers and its idle thread outlive the loader's interest in it.
target_link_options(accord_mock_driver PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS accord_mock_driver LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

set(profile_dir ${CMAKE_INSTALL_DATADIR}/accord/profiles)
file(GLOB profiles CONFIGURE_DEPENDS profiles/*.toml)
foreach(profile IN LISTS profiles)
  cmake_path(GET profile FILENAME name)
  configure_file(${profile} ${PROJECT_BINARY_DIR}/${profile_dir}/${name} COPYONLY)
endforeach()
install(FILES ${profiles} DESTINATION ${profile_dir})
install(DIRECTORY suppressions DESTINATION ${CMAKE_INSTALL_DATADIR}/accord)

add_subdirectory(launcher)

include(${PROJECT_SOURCE_DIR}/cmake/modules/AccordMockTest.cmake)
