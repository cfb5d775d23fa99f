# What libaccord and the libraries built on it share: errors, OpenCL objects and launching. It is headers only, so
# that none of it is exported.

find_package(OpenCL REQUIRED)
find_path(OpenCL_HPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
if(NOT OpenCL_HPP_INCLUDE_DIR)
  message(FATAL_ERROR "CL/opencl.hpp was not found. Install Khronos's C++ bindings: "
                      "opencl-clhpp-headers on Debian, clhpp on conda-forge, opencl-clhpp in Spack.")
endif()

add_library(accord_common INTERFACE)
target_include_directories(accord_common INTERFACE include)
target_include_directories(accord_common SYSTEM INTERFACE ${OpenCL_HPP_INCLUDE_DIR})
target_compile_definitions(accord_common INTERFACE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(accord_common INTERFACE OpenCL::OpenCL)
