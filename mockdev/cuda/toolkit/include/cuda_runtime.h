/* Accord's stand-in for CUDA's runtime. A program that is built with it runs on the mock device. */
#pragma once

#define CUDART_VERSION 13000
#define CUDART_CB
#define CUDARTAPI
/* Programs test these to learn which headers they have. */
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#include <accord/cuda_api.h>

#ifdef __cplusplus
enum cudaMemLocationType { cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost };
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};
static ACCORD_INLINE cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation to,
                                                      unsigned, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(pointer, size, to.type == cudaMemLocationTypeHost ? cudaCpuDeviceId : to.id,
                              stream);
}
static ACCORD_INLINE cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}
#endif

#ifdef __CUDA__
#include <accord/device.h>

/* Clang makes <<<>>> a call of this, and then one of cudaLaunchKernel. */
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_memory = 0,
                                                cudaStream_t stream = 0)
    ACCORD_STREAMED(__cudaPushCallConfiguration);
#endif
