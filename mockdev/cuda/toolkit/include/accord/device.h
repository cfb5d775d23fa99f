/* What a kernel may call. The functions named __accord_* are the exact engine's. */
#pragma once

#include <accord/device_math.h>

#define ACCORD_INDEX(variable, source)                                                     \
  struct __accord_##source {                                                               \
    __declspec(property(get = __x)) unsigned x;                                            \
    __declspec(property(get = __y)) unsigned y;                                            \
    __declspec(property(get = __z)) unsigned z;                                            \
    ACCORD_DEVICE unsigned __x() { return __nvvm_read_ptx_sreg_##source##_x(); }           \
    ACCORD_DEVICE unsigned __y() { return __nvvm_read_ptx_sreg_##source##_y(); }           \
    ACCORD_DEVICE unsigned __z() { return __nvvm_read_ptx_sreg_##source##_z(); }           \
    ACCORD_INLINE __device__ operator uint3() const { return uint3{__x(), __y(), __z()}; } \
    ACCORD_INLINE __device__ operator dim3() const { return dim3(__x(), __y(), __z()); }   \
  };                                                                                       \
  static constexpr __accord_##source variable = {};
ACCORD_INDEX(threadIdx, tid)
ACCORD_INDEX(blockIdx, ctaid)
ACCORD_INDEX(blockDim, ntid)
ACCORD_INDEX(gridDim, nctaid)
#undef ACCORD_INDEX

#ifdef __HIP__
/* The profile decides, so the engine answers each read. */
extern const __device__ int warpSize;
typedef unsigned long long __accord_lanes;
#else
static constexpr int warpSize = 32;
typedef unsigned __accord_lanes;
#endif

__device__ int __accord_lane();
__device__ void __accord_sync_warp(unsigned long long lanes);
__device__ unsigned long long __accord_ballot(unsigned long long lanes, int predicate);
template <class T>
__device__ T __accord_shuffle(unsigned long long lanes, T value, int source);
extern "C" __device__ long long __accord_clock();
extern "C" __device__ void __accord_trap(int error);

ACCORD_DEVICE void __syncwarp(__accord_lanes lanes = ~__accord_lanes()) { __accord_sync_warp(lanes); }
ACCORD_DEVICE __accord_lanes __ballot_sync(__accord_lanes lanes, int predicate) {
  return __accord_ballot(lanes, predicate != 0);
}
ACCORD_DEVICE __accord_lanes __activemask() { return __accord_ballot(0, 1); }
ACCORD_DEVICE int __any_sync(__accord_lanes lanes, int predicate) {
  return __ballot_sync(lanes, predicate) != 0;
}
ACCORD_DEVICE int __all_sync(__accord_lanes lanes, int predicate) {
  return __ballot_sync(lanes, !predicate) == 0;
}

template <class T>
ACCORD_DEVICE T __shfl_sync(__accord_lanes lanes, T value, int source, int width = warpSize) {
  return __accord_shuffle(lanes, value, (__accord_lane() & -width) + (source & (width - 1)));
}
template <class T>
ACCORD_DEVICE T __shfl_up_sync(__accord_lanes lanes, T value, unsigned distance, int width = warpSize) {
  const unsigned lane = __accord_lane();
  return __accord_shuffle(lanes, value, lane % width >= distance ? lane - distance : lane);
}
template <class T>
ACCORD_DEVICE T __shfl_down_sync(__accord_lanes lanes, T value, unsigned distance, int width = warpSize) {
  const unsigned lane = __accord_lane();
  return __accord_shuffle(lanes, value, distance < width - lane % width ? lane + distance : lane);
}
template <class T>
ACCORD_DEVICE T __shfl_xor_sync(__accord_lanes lanes, T value, int bits, int width = warpSize) {
  const int lane = __accord_lane(), source = lane ^ (bits & (warpSize - 1));
  return __accord_shuffle(lanes, value, source < (lane & -width) + width ? source : lane);
}

ACCORD_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
ACCORD_DEVICE void __threadfence() { __nvvm_membar_gl(); }
ACCORD_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

/* Only the address decides an atomic's type; the value is converted. */
template <class T>
struct __accord_plain {
  typedef T type;
};
#define ACCORD_VALUE typename __accord_plain<T>::type
#define ACCORD_ATOMIC(name, result)                      \
  template <class T>                                     \
  ACCORD_DEVICE T name(T* address, ACCORD_VALUE value) { \
    return result;                                       \
  }
#define ACCORD_SCOPES(name, result) \
  ACCORD_ATOMIC(name, result) ACCORD_ATOMIC(name##_block, result) ACCORD_ATOMIC(name##_system, result)

template <class T>
ACCORD_DEVICE T atomicCAS(T* address, ACCORD_VALUE expected, ACCORD_VALUE value) {
  __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
#define atomicCAS_block atomicCAS
#define atomicCAS_system atomicCAS
template <class T>
ACCORD_DEVICE T __accord_exchange(T* address, T value) {
  T old;
  __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED);
  return old;
}
ACCORD_DEVICE unsigned __accord_count(unsigned* address, unsigned most, bool up) {
  for (unsigned guess = 0;;) {
    const unsigned next =
        up ? (guess >= most ? 0 : guess + 1) : (guess == 0 || guess > most ? most : guess - 1);
    const unsigned old = atomicCAS(address, guess, next);
    if (old == guess) return old;
    guess = old;
  }
}
ACCORD_SCOPES(atomicAdd, __atomic_fetch_add(address, value, __ATOMIC_RELAXED))
ACCORD_SCOPES(atomicSub, __atomic_fetch_add(address, T(0) - value, __ATOMIC_RELAXED))
ACCORD_SCOPES(atomicMin, __atomic_fetch_min(address, value, __ATOMIC_RELAXED))
ACCORD_SCOPES(atomicMax, __atomic_fetch_max(address, value, __ATOMIC_RELAXED))
ACCORD_SCOPES(atomicAnd, __atomic_fetch_and(address, value, __ATOMIC_RELAXED))
ACCORD_SCOPES(atomicOr, __atomic_fetch_or(address, value, __ATOMIC_RELAXED))
ACCORD_SCOPES(atomicXor, __atomic_fetch_xor(address, value, __ATOMIC_RELAXED))
ACCORD_SCOPES(atomicExch, __accord_exchange(address, value))
ACCORD_SCOPES(atomicInc, __accord_count(address, value, true))
ACCORD_SCOPES(atomicDec, __accord_count(address, value, false))
#undef ACCORD_SCOPES
#undef ACCORD_ATOMIC
#undef ACCORD_VALUE

ACCORD_DEVICE int __syncthreads_count(int predicate) {
  __shared__ int count;
  __accord_exchange(&count, 0);
  __syncthreads();
  atomicAdd(&count, predicate != 0);
  __syncthreads();
  const int all = count;
  __syncthreads();
  return all;
}
ACCORD_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
ACCORD_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

template <class T>
ACCORD_DEVICE T __ldg(const T* address) {
  return *address;
}
/* It may sleep for any time from none to twice what is asked. */
ACCORD_DEVICE void __nanosleep(unsigned) {}
ACCORD_DEVICE long long clock64() { return __accord_clock(); }
ACCORD_DEVICE void __trap() { __accord_trap(719); }

typedef long clock_t;

extern "C" {
__device__ int printf(const char* format, ...);
/* Clang's <new> needs them declared. A kernel that calls one is refused by name. */
__device__ void* malloc(size_t size);
__device__ void free(void* pointer);
ACCORD_DEVICE clock_t clock() { return __accord_clock(); }
ACCORD_DEVICE void* memcpy(void* target, const void* source, size_t size) {
  return __builtin_memcpy(target, source, size);
}
ACCORD_DEVICE void* memset(void* target, int value, size_t size) {
  return __builtin_memset(target, value, size);
}
ACCORD_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                 const char* function) {
  printf("%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line, function,
         blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z, condition);
  __accord_trap(710);
}
}

/* They come last, so that their namespace std takes in the functions above. */
#ifndef ACCORD_RUN_TIME_COMPILATION
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#elif defined(NDEBUG)
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif
