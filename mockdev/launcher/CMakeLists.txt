# accord-mock.
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(LIBDW_INCLUDE_DIR elfutils/libdwfl.h REQUIRED)
find_library(LIBDW_LIBRARY dw REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(accord-mock ${sources})
add_executable(accord::accord-mock ALIAS accord-mock)
add_dependencies(accord-mock accord_mock_driver)
target_link_libraries(accord-mock PRIVATE accord_mock_front_ends accord_mock_exact CLI11::CLI11 nlohmann_json::nlohmann_json
                                          ${LIBDW_LIBRARY})
target_include_directories(accord-mock SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})
file(RELATIVE_PATH bin_to_profiles ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/accord/profiles)
target_compile_definitions(accord-mock PRIVATE ACCORD_BIN_TO_PROFILES="${bin_to_profiles}"
                                               ACCORD_MOCK_DRIVER="$<TARGET_FILE_NAME:accord_mock_driver>")
install(TARGETS accord-mock EXPORT accord-targets)
