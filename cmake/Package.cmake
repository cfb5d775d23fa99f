# The CMake package that find_package(accord) loads, and the .deb and the tarball. Targets join the package
# with EXPORT accord-targets, and each module in cmake/modules/ is installed and loaded with it.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/accord)
install(EXPORT accord-targets NAMESPACE accord:: DESTINATION ${package_dir})
configure_package_config_file(cmake/accord-config.cmake.in accord-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(accord-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/accord-config.cmake ${PROJECT_BINARY_DIR}/accord-config-version.cmake
        DESTINATION ${package_dir})
install(DIRECTORY cmake/modules DESTINATION ${package_dir})

# A project that fetches Accord keeps its own CPack settings.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_PACKAGE_VENDOR "The Accord developers")
  set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}" CACHE STRING "The maintainer named in the .deb")
  set(CPACK_PACKAGE_FILE_NAME accord-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DESCRIPTION
      "An OpenCL library for CP2K's offload runtime and DBCSR's ACC and LIBSMM
interfaces, with the tools that check such a library and its callers.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Any driver serves the library, but the mock runs its kernels on PoCL.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd, libblas3, libfftw3-double3, libfftw3-single3")
  if(TARGET accord-kernel-compiler)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-15, libclc-15, python3")
  endif()
  include(CPack)
endif()
