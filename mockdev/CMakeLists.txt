# The mock device: an OpenCL driver, and accord-mock, which runs a command on it.
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenCL REQUIRED)
accord_count_lines()

# What the driver and accord-mock share. Neither links the ICD loader.
add_library(accord_mock_config STATIC config/fault_spec.cpp config/record.cpp config/scenario.cpp)
target_include_directories(accord_mock_config PUBLIC . ${OpenCL_INCLUDE_DIRS})
target_link_libraries(accord_mock_config PUBLIC accord_spec accord_support)
target_compile_definitions(accord_mock_config PUBLIC CL_TARGET_OPENCL_VERSION=300
                                                     ACCORD_VERSION="${PROJECT_VERSION}")

file(GLOB driver_sources CONFIGURE_DEPENDS core/*.cpp checkers/*.cpp driver/*.cpp)
add_library(accord_mock_driver MODULE ${driver_sources})
target_link_libraries(accord_mock_driver PRIVATE accord_mock_config Threads::Threads ${CMAKE_DL_LIBS})
# It stays loaded, because its exit handlers and its idle thread outlive the loader's interest in it.
target_link_options(accord_mock_driver PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/driver/exports.map)

set(profile_dir ${CMAKE_INSTALL_DATADIR}/accord/profiles)
file(RELATIVE_PATH bin_to_profiles ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/accord/profiles)
file(GLOB profiles CONFIGURE_DEPENDS profiles/*.toml)
foreach(profile IN LISTS profiles)
  cmake_path(GET profile FILENAME name)
  configure_file(${profile} ${PROJECT_BINARY_DIR}/${profile_dir}/${name} COPYONLY)
endforeach()

file(GLOB launcher_sources CONFIGURE_DEPENDS launcher/*.cpp)
add_executable(accord-mock ${launcher_sources})
add_executable(accord::accord-mock ALIAS accord-mock)
add_dependencies(accord-mock accord_mock_driver)
target_link_libraries(accord-mock PRIVATE accord_mock_config CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(accord-mock PRIVATE ACCORD_BIN_TO_PROFILES="${bin_to_profiles}"
                                               ACCORD_MOCK_DRIVER="$<TARGET_FILE_NAME:accord_mock_driver>")

install(TARGETS accord-mock EXPORT accord-targets)
install(TARGETS accord_mock_driver LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${profiles} DESTINATION ${profile_dir})
install(DIRECTORY suppressions DESTINATION ${CMAKE_INSTALL_DATADIR}/accord)

include(${PROJECT_SOURCE_DIR}/cmake/modules/AccordMockTest.cmake)
