# The CMake package that find_package(accord) loads. Targets join it with EXPORT accord-targets, and
# each module in cmake/modules/ is installed and loaded with it.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/accord)
install(EXPORT accord-targets NAMESPACE accord:: DESTINATION ${package_dir})
configure_package_config_file(cmake/accord-config.cmake.in accord-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(accord-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/accord-config.cmake ${PROJECT_BINARY_DIR}/accord-config-version.cmake
        DESTINATION ${package_dir})
install(DIRECTORY cmake/modules DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
