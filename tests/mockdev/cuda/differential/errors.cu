// The codes of calls that are refused, and what stays of them.
#include <cuda.h>

#include <thread>

#include "rules.cuh"

__device__ int table[4] = {1, 2, 3, 4};
__global__ void store(int* target) { *target = table[0]; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void stop() { __trap(); }

#define LAUNCH(...) (__VA_ARGS__, cudaGetLastError())

RULE(last_error) {
  SHOW(cudaSetDevice(99));
  SHOW(cudaPeekAtLastError());
  std::thread([] { SHOW(cudaGetLastError()); }).join();
  SHOW(cudaSetDevice(0));
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  for (const int code : {0, 1, 2, 9, 13, 21, 100, 101, 400, 600, 700, 710, 719, 12345})
    std::printf("%s\n", cudaGetErrorName(static_cast<cudaError_t>(code)));
}

RULE(bad_memory) {
  char host[64] = {};
  char *device = device_array<char>(64), *pinned = nullptr;
  void* memory = host;
  SHOW(cudaMalloc(&memory, 0));
  SHOW(memory == nullptr);
  SHOW(cudaMalloc(&memory, size_t{1} << 50));
  SHOW(cudaMalloc(nullptr, 8));
  SHOW(cudaMallocHost(&pinned, 64));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 8));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaMemcpy(device, host, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device + 8, host, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, host, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, device + 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, static_cast<cudaMemcpyKind>(7)));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(host, 0, 8));
  SHOW(cudaMemset(device, 0, 65));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&memory, host, 0));
  SHOW(cudaHostRegister(host, 64, 0));
  SHOW(cudaHostRegister(host, 64, 0));
  SHOW(cudaHostRegister(pinned, 64, 0));
  cudaMallocManaged(&memory, 64);
  for (const void* pointer : {(void*)host, (void*)(device + 3), (void*)pinned, memory, (void*)&memory}) {
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, pointer);
    std::printf("type %d on %d\n", attributes.type, attributes.device);
  }
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
}

RULE(bad_streams_and_events) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  int priority = 0, can = -1;
  float time = 0;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaStreamCreateWithPriority(&stream, 0, -100));
  SHOW((cudaStreamGetPriority(stream, &priority), priority));
  SHOW(cudaEventRecord(nullptr, stream));
  SHOW(cudaStreamWaitEvent(stream, nullptr));
  SHOW(cudaEventCreateWithFlags(&event, 64));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  SHOW((cudaEventRecord(event), cudaEventSynchronize(event), cudaEventElapsedTime(&time, event, event)));
  SHOW(cudaDeviceCanAccessPeer(&can, 0, 0));
  SHOW(can);
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
}

RULE(bad_launches) {
  int* target = device_array<int>(1);
  SHOW(LAUNCH(store<<<0, 1>>>(target)));
  SHOW(LAUNCH(store<<<1, 2048>>>(target)));
  SHOW(LAUNCH(store<<<1, dim3(64, 32)>>>(target)));
  SHOW(LAUNCH(store<<<dim3(1, 70000), 1>>>(target)));
  SHOW(LAUNCH(bounded<<<1, 128>>>()));
  SHOW(LAUNCH(store<<<1, 1, 64 << 10>>>(target)));
  SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
  SHOW(LAUNCH(store<<<1, 1, 64 << 10>>>(target)));
  SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaLaunchKernel((const void*)&all_rules, 1, 1, nullptr, 0, nullptr));
  SHOW(cudaDeviceSynchronize());
}

RULE(a_wild_access_spoils_the_device) {
  int* target = device_array<int>(1);
  void* memory = nullptr;
  int count = 0;
  SHOW(LAUNCH(store<<<1, 1>>>(nullptr)));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&memory, 8));
  SHOW(cudaMemset(target, 0, 4));
  SHOW(cudaGetDeviceCount(&count));
  SHOW(cudaFree(target));
}

RULE(a_trap_spoils_the_device) {
  SHOW(LAUNCH(stop<<<1, 1>>>()));
  SHOW(cudaStreamSynchronize(nullptr));
  SHOW(cudaDeviceSynchronize());
}

RULE(a_reset_starts_afresh) {
  int* target = device_array<int>(1);
  const int nine = 9;
  int first = 0;
  cudaMemcpyToSymbol(table, &nine, sizeof nine);
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(target));
  SHOW((cudaMemcpyFromSymbol(&first, table, sizeof first), first));
}

RULE(the_driver_needs_a_context) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUdeviceptr memory = 0;
  const char* name = nullptr;
  SHOW(cuDeviceGet(&device, 0));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuDeviceGet(&device, 0));
  SHOW(cuMemAlloc(&memory, 8));
  SHOW(cuDevicePrimaryCtxRetain(&context, device));
  SHOW(cuMemAlloc(&memory, 8));
  SHOW(cuCtxSetCurrent(context));
  SHOW(cuMemAlloc(&memory, 8));
  SHOW(cudaMemset(reinterpret_cast<void*>(memory), 0, 8));
  SHOW(cuMemFree(memory + 4));
  SHOW(cudaGetLastError());
  SHOW(cuGetErrorName(CUDA_ERROR_INVALID_HANDLE, &name));
  std::printf("%s\n", name);
}
