# Stands for each of ROCm's packages. All their targets are the mock.
get_filename_component(HIP_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(HIP_INCLUDE_DIRS "${HIP_PATH}/include")
set(hip_INCLUDE_DIRS "${HIP_INCLUDE_DIRS}")
set(HIP_PLATFORM amd)
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)

foreach(target IN ITEMS hip::host hip::device hip::amdhip64 hip-lang::device hip-lang::host hiprtc::hiprtc
                        roc::hipblas hip::hipfft)
  if(NOT TARGET ${target})
    add_library(${target} INTERFACE IMPORTED)
    set_target_properties(
      ${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${HIP_INCLUDE_DIRS}"
                           INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__
                           INTERFACE_LINK_LIBRARIES "${HIP_PATH}/lib/libamdhip64.so")
  endif()
endforeach()
