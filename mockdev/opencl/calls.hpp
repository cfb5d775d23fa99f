// The OpenCL functions that the mock counts, and the ways in which each may fail with valid arguments.
#pragma once

#include <CL/cl.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "config/calls.hpp"

namespace accord::mock {

inline constexpr auto kOpenclErrors = std::to_array<ErrorCode>({
    {CL_DEVICE_NOT_FOUND, "CL_DEVICE_NOT_FOUND"},
    {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"},
    {CL_COMPILER_NOT_AVAILABLE, "CL_COMPILER_NOT_AVAILABLE"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
    {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES"},
    {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY"},
    {CL_PROFILING_INFO_NOT_AVAILABLE, "CL_PROFILING_INFO_NOT_AVAILABLE"},
    {CL_BUILD_PROGRAM_FAILURE, "CL_BUILD_PROGRAM_FAILURE"},
    {CL_MAP_FAILURE, "CL_MAP_FAILURE"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"},
    {CL_COMPILE_PROGRAM_FAILURE, "CL_COMPILE_PROGRAM_FAILURE"},
    {CL_LINKER_NOT_AVAILABLE, "CL_LINKER_NOT_AVAILABLE"},
    {CL_LINK_PROGRAM_FAILURE, "CL_LINK_PROGRAM_FAILURE"},
});

constexpr std::uint32_t may(int code) { return 1U << -code; }

inline constexpr std::uint32_t kHostOnly = may(CL_OUT_OF_HOST_MEMORY);
inline constexpr std::uint32_t kResources = kHostOnly | may(CL_OUT_OF_RESOURCES);
inline constexpr std::uint32_t kMemory = kResources | may(CL_MEM_OBJECT_ALLOCATION_FAILURE);
inline constexpr int kNoSize = -1;

struct OpenclCall {
  const char* name;
  std::uint32_t failures;
  int size_argument = kNoSize;  // its position, for faults that choose by size
  int version = 120;            // of the profiles that offer the function
};

inline constexpr auto kOpenclCalls = std::to_array<OpenclCall>({
    {"clGetPlatformInfo", kHostOnly},
    {"clGetDeviceIDs", kResources | may(CL_DEVICE_NOT_FOUND)},
    {"clGetDeviceInfo", kResources},
    {"clRetainDevice", kResources},
    {"clReleaseDevice", kResources},
    {"clCreateContext", kResources | may(CL_DEVICE_NOT_AVAILABLE)},
    {"clCreateContextFromType", kResources | may(CL_DEVICE_NOT_AVAILABLE) | may(CL_DEVICE_NOT_FOUND)},
    {"clRetainContext", kResources},
    {"clReleaseContext", kResources},
    {"clGetContextInfo", kResources},
    {"clSetContextDestructorCallback", kResources, kNoSize, 300},
    {"clCreateCommandQueue", kResources},
    {"clCreateCommandQueueWithProperties", kResources, kNoSize, 300},
    {"clRetainCommandQueue", kResources},
    {"clReleaseCommandQueue", kResources},
    {"clGetCommandQueueInfo", kResources},
    {"clFlush", kResources},
    {"clFinish", kResources},
    {"clCreateBuffer", kMemory, 2},
    {"clCreateBufferWithProperties", kMemory, 3, 300},
    {"clCreateSubBuffer", kMemory},
    {"clRetainMemObject", kResources},
    {"clReleaseMemObject", kResources},
    {"clGetMemObjectInfo", kResources},
    {"clSetMemObjectDestructorCallback", kResources},
    {"clGetSupportedImageFormats", kResources},
    {"clSVMAlloc", kMemory, 2, 300},
    {"clSVMFree", 0, kNoSize, 300},
    {"clCreateProgramWithSource", kResources},
    {"clCreateProgramWithBinary", kResources},
    {"clRetainProgram", kResources},
    {"clReleaseProgram", kResources},
    {"clBuildProgram", kResources | may(CL_COMPILER_NOT_AVAILABLE) | may(CL_BUILD_PROGRAM_FAILURE)},
    {"clCompileProgram", kResources | may(CL_COMPILER_NOT_AVAILABLE) | may(CL_COMPILE_PROGRAM_FAILURE)},
    {"clLinkProgram", kResources | may(CL_LINKER_NOT_AVAILABLE) | may(CL_LINK_PROGRAM_FAILURE)},
    {"clUnloadCompiler", 0},
    {"clUnloadPlatformCompiler", 0},
    {"clGetProgramInfo", kResources},
    {"clGetProgramBuildInfo", kResources},
    {"clCreateKernel", kResources},
    {"clCreateKernelsInProgram", kResources},
    {"clCloneKernel", kResources, kNoSize, 300},
    {"clRetainKernel", kResources},
    {"clReleaseKernel", kResources},
    {"clSetKernelArg", kResources},
    {"clSetKernelArgSVMPointer", kResources, kNoSize, 300},
    {"clSetKernelExecInfo", kResources, kNoSize, 300},
    {"clGetKernelInfo", kResources},
    {"clGetKernelArgInfo", kResources},
    {"clGetKernelWorkGroupInfo", kResources},
    {"clWaitForEvents", kResources | may(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)},
    {"clGetEventInfo", kResources},
    {"clGetEventProfilingInfo", kResources | may(CL_PROFILING_INFO_NOT_AVAILABLE)},
    {"clCreateUserEvent", kResources},
    {"clSetUserEventStatus", kResources},
    {"clSetEventCallback", kResources},
    {"clRetainEvent", kResources},
    {"clReleaseEvent", kResources},
    {"clEnqueueReadBuffer", kMemory, 4},
    {"clEnqueueWriteBuffer", kMemory, 4},
    {"clEnqueueCopyBuffer", kMemory, 5},
    {"clEnqueueFillBuffer", kMemory, 5},
    {"clEnqueueReadBufferRect", kMemory},
    {"clEnqueueWriteBufferRect", kMemory},
    {"clEnqueueCopyBufferRect", kMemory},
    {"clEnqueueMapBuffer", kMemory | may(CL_MAP_FAILURE), 5},
    {"clEnqueueUnmapMemObject", kResources},
    {"clEnqueueMigrateMemObjects", kMemory},
    {"clEnqueueNDRangeKernel", kMemory},
    {"clEnqueueTask", kMemory},
    {"clEnqueueMarker", kResources},
    {"clEnqueueBarrier", kResources},
    {"clEnqueueWaitForEvents", kResources},
    {"clEnqueueMarkerWithWaitList", kResources},
    {"clEnqueueBarrierWithWaitList", kResources},
    {"clEnqueueSVMMemcpy", kResources, 4, 300},
    {"clEnqueueSVMMemFill", kResources, 4, 300},
    {"clEnqueueSVMMap", kResources, 4, 300},
    {"clEnqueueSVMUnmap", kResources, kNoSize, 300},
    {"clEnqueueSVMFree", kResources, kNoSize, 300},
    {"clEnqueueSVMMigrateMem", kResources, kNoSize, 300},
});

// kOpenclCalls.size() for a name that is not in the table.
constexpr std::size_t opencl_call_position(std::string_view name) {
  std::size_t index = 0;
  while (index < kOpenclCalls.size() && name != kOpenclCalls[index].name) ++index;
  return index;
}

CallTable opencl_call_table();

}  // namespace accord::mock
