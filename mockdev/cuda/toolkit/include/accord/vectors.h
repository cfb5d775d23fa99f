/* The qualifiers and the vector types, which CUDA and HIP spell alike. */
#pragma once

#include <stddef.h>

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* Without lines of its own, a function's accesses and calls belong to the line that uses it. */
#define ACCORD_INLINE inline __attribute__((always_inline, nodebug))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#define ACCORD_INLINE __inline__ __attribute__((always_inline, artificial))
#endif
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define ACCORD_ANYWHERE static ACCORD_INLINE __host__ __device__
#define ACCORD_DEVICE static ACCORD_INLINE __device__

#ifdef __cplusplus
#define ACCORD_OR(value) = value
#define ACCORD_BEGIN_C extern "C" {
#define ACCORD_END_C }
#else
#define ACCORD_OR(value)
#define ACCORD_BEGIN_C
#define ACCORD_END_C
#endif

/* Each source file chooses what stream 0 means, so the calls that take a stream have two symbols. */
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define ACCORD_STREAMED(name) __asm__(#name "_ptsz")
#else
#define ACCORD_STREAMED(name) __asm__(#name)
#endif

/* clang-format off */
#define ACCORD_VECTORS(name, T)                                                                       \
  typedef struct name##1 { T x; } name##1;                                                            \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2;                                \
  typedef struct name##3 { T x, y, z; } name##3;                                                      \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;     \
  ACCORD_ANYWHERE name##1 make_##name##1(T x) { name##1 v = {x}; return v; }                          \
  ACCORD_ANYWHERE name##2 make_##name##2(T x, T y) { name##2 v = {x, y}; return v; }                  \
  ACCORD_ANYWHERE name##3 make_##name##3(T x, T y, T z) { name##3 v = {x, y, z}; return v; }          \
  ACCORD_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { name##4 v = {x, y, z, w}; return v; }
ACCORD_VECTORS(char, signed char)
ACCORD_VECTORS(uchar, unsigned char)
ACCORD_VECTORS(short, short)
ACCORD_VECTORS(ushort, unsigned short)
ACCORD_VECTORS(int, int)
ACCORD_VECTORS(uint, unsigned)
ACCORD_VECTORS(long, long)
ACCORD_VECTORS(ulong, unsigned long)
ACCORD_VECTORS(longlong, long long)
ACCORD_VECTORS(ulonglong, unsigned long long)
ACCORD_VECTORS(float, float)
ACCORD_VECTORS(double, double)
#undef ACCORD_VECTORS
/* clang-format on */

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned i = 1, unsigned j = 1, unsigned k = 1) : x(i), y(j), z(k) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
