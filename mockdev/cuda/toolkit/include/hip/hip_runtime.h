/* Accord's stand-in for HIP's runtime: CUDA's in other words, and what only HIP has. */
#pragma once

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 3
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60300000

#include <accord/hip_api.h>

#define hipErrorMemoryAllocation hipErrorOutOfMemory
#define hipErrorInitializationError hipErrorNotInitialized
#define hipErrorInvalidResourceHandle hipErrorInvalidHandle
#define HIP_SYMBOL(symbol) symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)
#define HIP_LAUNCH_PARAM_END ((void*)0)

typedef struct hipDeviceProp_t hipDeviceProp_t;
typedef struct hipPointerAttribute_t hipPointerAttribute_t;
typedef enum hipMemcpyKind hipMemcpyKind;
typedef int hipDevice_t;
typedef void* hipDeviceptr_t;
typedef struct CUctx_st* hipCtx_t;
typedef struct CUmod_st* hipModule_t;
typedef struct CUfunc_st* hipFunction_t;
typedef enum hipJitOption { hipJitOptionMaxRegisters } hipJitOption;

ACCORD_BEGIN_C
hipError_t hipInit(unsigned flags);
hipError_t hipDeviceGet(hipDevice_t* device, int ordinal);
hipError_t hipDeviceGetName(char* name, int size, hipDevice_t device);
hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device);
hipError_t hipMemcpyHtoD(hipDeviceptr_t target, const void* source, size_t size);
hipError_t hipMemcpyDtoH(void* target, hipDeviceptr_t source, size_t size);
hipError_t hipMemcpyDtoD(hipDeviceptr_t target, hipDeviceptr_t source, size_t size);
hipError_t hipModuleLoad(hipModule_t* module, const char* path);
hipError_t hipModuleLoadData(hipModule_t* module, const void* image);
hipError_t hipModuleLoadDataEx(hipModule_t* module, const void* image, unsigned count, hipJitOption* options,
                               void** values);
hipError_t hipModuleUnload(hipModule_t module);
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name);
hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* size, hipModule_t module, const char* name);
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_memory,
                                 hipStream_t stream, void** arguments, void** extra)
    ACCORD_STREAMED(hipModuleLaunchKernel);
ACCORD_END_C

#ifdef __CUDA__
#include <accord/device.h>

/* Clang compiles this as CUDA, and so makes <<<>>> a call of these two. */
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_memory = 0,
                                                hipStream_t stream = 0)
    ACCORD_STREAMED(__cudaPushCallConfiguration);
extern "C" hipError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, hipStream_t);
#ifndef __HIP_DEVICE_COMPILE__
__asm__(".weakref cudaLaunchKernel, hipLaunchKernel");
#endif

#define hipLaunchKernelGGL(kernel, grid, block, shared_memory, stream, ...) \
  kernel<<<(grid), (block), (shared_memory), (stream)>>>(__VA_ARGS__)
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

/* With no lanes named, those take part that come this way. */
#define ACCORD_UNMASKED(name, Lane)                                \
  template <class T>                                               \
  ACCORD_DEVICE T name(T value, Lane lane, int width = warpSize) { \
    return name##_sync(0, value, lane, width);                     \
  }
ACCORD_UNMASKED(__shfl, int)
ACCORD_UNMASKED(__shfl_up, unsigned)
ACCORD_UNMASKED(__shfl_down, unsigned)
ACCORD_UNMASKED(__shfl_xor, int)
#undef ACCORD_UNMASKED
ACCORD_DEVICE unsigned long long __ballot(int predicate) { return __ballot_sync(0, predicate); }
ACCORD_DEVICE int __any(int predicate) { return __any_sync(0, predicate); }
ACCORD_DEVICE int __all(int predicate) { return __all_sync(0, predicate); }
ACCORD_DEVICE unsigned __lane_id() { return __accord_lane(); }
ACCORD_DEVICE float unsafeAtomicAdd(float* address, float value) { return atomicAdd(address, value); }
ACCORD_DEVICE double unsafeAtomicAdd(double* address, double value) { return atomicAdd(address, value); }
#endif

/* Programs rely on getting these from here. */
#ifndef ACCORD_RUN_TIME_COMPILATION
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif
