cmake_minimum_required(VERSION 3.25)
project(
  accord
  VERSION 0.1.0
  DESCRIPTION "Conformance suite, mock device and reference library for CP2K's accelerator interfaces"
  LANGUAGES C CXX)

option(ACCORD_TOOLS "Build the conformance suite and the mock device" ${PROJECT_IS_TOP_LEVEL})
option(ACCORD_GRID "Build the library for CP2K's grids" ON)
option(ACCORD_PW "Build the library for CP2K's plane waves" ON)
option(ACCORD_ASSEMBLY "Build the library for sparse assembly inside kernels" ${ACCORD_TOOLS})
option(ACCORD_PAGED "Build the library of paged vectors" ${ACCORD_TOOLS})
option(ACCORD_PYTHON "Install the Python package" ${ACCORD_TOOLS})
option(ACCORD_WERROR "Treat compiler warnings as errors" OFF)
option(ACCORD_COVERAGE "Count the lines of the libraries and the mock device that run" OFF)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests (they need ACCORD_TOOLS)" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

include(cmake/Settings.cmake)

add_subdirectory(spec)
add_subdirectory(impl)
if(ACCORD_PYTHON)
  add_subdirectory(conformance/python)
endif()
if(ACCORD_TOOLS)
  add_subdirectory(support)
  add_subdirectory(mockdev)
  add_subdirectory(conformance)
  if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

include(cmake/Manual.cmake)
include(cmake/Package.cmake)
