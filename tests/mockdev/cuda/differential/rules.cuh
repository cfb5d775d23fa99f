// Small programs for each rule of CUDA that the mock follows. Each prints what it observes, and h200.txt has
// what an H200 printed, with CUDA 13.0 and driver 580.178.04.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <map>
#include <string>

inline std::map<std::string, void (*)()>& all_rules() {
  static std::map<std::string, void (*)()> rules;
  return rules;
}

#define RULE(name)                                                          \
  static void name();                                                       \
  static const bool name##_listed = (all_rules()[#name] = name) != nullptr; \
  static void name()

#define SHOW(expression) std::printf("%s = %lld\n", #expression, static_cast<long long>(expression))

template <class T>
T* device_array(size_t count) {
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemset(array, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return array;
}

template <class T>
void show_array(const char* name, const T* array, int count) {
  T copy[256];
  const cudaError_t status = cudaMemcpy(copy, array, count * sizeof(T), cudaMemcpyDeviceToHost);
  std::printf("%s (%d):", name, status);
  // Adding a little hides the sign of a zero, and what rounding leaves of one.
  for (int i = 0; i < count && status == cudaSuccess; ++i)
    std::printf(" %.9g", (double(copy[i]) + 1024) - 1024);
  std::printf("\n");
}
