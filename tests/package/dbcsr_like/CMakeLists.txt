# Has the project name, options and target of DBCSR's build, and its two ways to ask libxstream for LIBSMM.
cmake_minimum_required(VERSION 3.22)
project(dbcsr LANGUAGES C)

option(USE_OPENMP "Build with OpenMP" ON)
option(BY_FUNCTION "Call libxstream_add_smm instead of listing the files" OFF)

add_library(dbcsr STATIC library.c)
if(USE_OPENMP)
  find_package(OpenMP REQUIRED)
  target_link_libraries(dbcsr PRIVATE OpenMP::OpenMP_C)
endif()

if(USE_ACCEL STREQUAL "opencl")
  find_package(libxstream CONFIG REQUIRED)
  target_link_libraries(dbcsr PRIVATE libxstream::libxstream)
  target_compile_definitions(dbcsr PRIVATE __DBCSR_ACC)
  if(BY_FUNCTION)
    libxstream_add_smm(dbcsr)
  else()
    foreach(part acc kernel params trans)
      target_sources(dbcsr PRIVATE ${LIBXSTREAM_SMM_DIR}/smm_${part}.c)
    endforeach()
  endif()
endif()

add_executable(program program.c)
target_link_libraries(program PRIVATE dbcsr)
