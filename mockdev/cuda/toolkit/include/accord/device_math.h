/* A kernel's arithmetic. What the C library has comes from the host's, which is at least as accurate. */
#pragma once

#include <accord/vectors.h>

/* clang-format off */
#ifdef ACCORD_RUN_TIME_COMPILATION /* which has no <cmath> to bring the overloads for float */
#define ACCORD_FLOAT1(name) ACCORD_DEVICE float name(float x) { return name##f(x); }
#define ACCORD_FLOAT2(name) ACCORD_DEVICE float name(float x, float y) { return name##f(x, y); }
#else
#define ACCORD_FLOAT1(name)
#define ACCORD_FLOAT2(name)
#endif
#define ACCORD_LIBM1(name) \
  extern "C" { __device__ double name(double); __device__ float name##f(float); } ACCORD_FLOAT1(name)
#define ACCORD_LIBM2(name) \
  extern "C" { __device__ double name(double, double); __device__ float name##f(float, float); } ACCORD_FLOAT2(name)
ACCORD_LIBM1(sqrt) ACCORD_LIBM1(cbrt) ACCORD_LIBM1(fabs) ACCORD_LIBM1(floor) ACCORD_LIBM1(ceil) ACCORD_LIBM1(trunc)
ACCORD_LIBM1(round) ACCORD_LIBM1(rint) ACCORD_LIBM1(nearbyint) ACCORD_LIBM1(exp) ACCORD_LIBM1(exp2)
ACCORD_LIBM1(exp10) ACCORD_LIBM1(expm1) ACCORD_LIBM1(log) ACCORD_LIBM1(log2) ACCORD_LIBM1(log10) ACCORD_LIBM1(log1p)
ACCORD_LIBM1(logb) ACCORD_LIBM1(sin) ACCORD_LIBM1(cos) ACCORD_LIBM1(tan) ACCORD_LIBM1(asin) ACCORD_LIBM1(acos)
ACCORD_LIBM1(atan) ACCORD_LIBM1(sinh) ACCORD_LIBM1(cosh) ACCORD_LIBM1(tanh) ACCORD_LIBM1(asinh) ACCORD_LIBM1(acosh)
ACCORD_LIBM1(atanh) ACCORD_LIBM1(erf) ACCORD_LIBM1(erfc) ACCORD_LIBM1(tgamma) ACCORD_LIBM1(lgamma) ACCORD_LIBM1(j0)
ACCORD_LIBM1(j1) ACCORD_LIBM1(y0) ACCORD_LIBM1(y1)
ACCORD_LIBM2(pow) ACCORD_LIBM2(atan2) ACCORD_LIBM2(hypot) ACCORD_LIBM2(fmod) ACCORD_LIBM2(remainder)
ACCORD_LIBM2(fmin) ACCORD_LIBM2(fmax) ACCORD_LIBM2(fdim) ACCORD_LIBM2(copysign) ACCORD_LIBM2(nextafter)

#define ACCORD_REAL(T, f)                                                                                  \
  extern "C" {                                                                                             \
  __device__ T fma##f(T, T, T); __device__ T ldexp##f(T, int); __device__ T scalbn##f(T, int);             \
  __device__ int ilogb##f(T); __device__ long lround##f(T); __device__ long lrint##f(T);                   \
  __device__ long long llround##f(T); __device__ long long llrint##f(T);                                   \
  }                                                                                                        \
  ACCORD_DEVICE T rsqrt##f(T x) { return 1 / sqrt##f(x); }                                                 \
  ACCORD_DEVICE T rcbrt##f(T x) { return 1 / cbrt##f(x); }                                                 \
  ACCORD_DEVICE T sinpi##f(T x) { return T(sin(remainder(double(x), 2.0) * 3.141592653589793)); }          \
  ACCORD_DEVICE T cospi##f(T x) { return T(cos(remainder(double(x), 2.0) * 3.141592653589793)); }          \
  ACCORD_DEVICE void sincos##f(T x, T* s, T* c) { *s = sin##f(x), *c = cos##f(x); }                        \
  ACCORD_DEVICE T modf##f(T x, T* whole) {                                                                 \
    *whole = trunc##f(x);                                                                                  \
    return copysign##f(__builtin_isinf(x) ? 0 : x - trunc##f(x), x);                                       \
  }                                                                                                        \
  ACCORD_DEVICE T frexp##f(T x, int* exponent) {                                                           \
    *exponent = x != 0 && __builtin_isfinite(x) ? ilogb##f(x) + 1 : 0;                                     \
    return ldexp##f(x, -*exponent);                                                                        \
  }
ACCORD_REAL(double, )
ACCORD_REAL(float, f)

#define ACCORD_EXTREMES(Result, A, B)                                                         \
  ACCORD_ANYWHERE Result min(A a, B b) { return (Result)b < (Result)a || a != a ? b : a; }    \
  ACCORD_ANYWHERE Result max(A a, B b) { return (Result)b > (Result)a || a != a ? b : a; }
#define ACCORD_MIXED(Wide, Narrow)                                                  \
  ACCORD_EXTREMES(Wide, Wide, Wide) ACCORD_EXTREMES(Narrow, Narrow, Narrow)         \
  ACCORD_EXTREMES(Wide, Wide, Narrow) ACCORD_EXTREMES(Wide, Narrow, Wide)
ACCORD_MIXED(unsigned, int)
ACCORD_MIXED(unsigned long, long)
ACCORD_MIXED(unsigned long long, long long)
ACCORD_MIXED(double, float)

#define ACCORD_UNARY(Result, name, T, result) ACCORD_DEVICE Result name(T x) { return result; }
#define ACCORD_BINARY(T, name, result) ACCORD_DEVICE T name(T x, T y) { return result; }
ACCORD_UNARY(int, abs, int, x < 0 ? -x : x)
ACCORD_UNARY(long, labs, long, x < 0 ? -x : x)
ACCORD_UNARY(long long, llabs, long long, x < 0 ? -x : x)
ACCORD_UNARY(long, abs, long, labs(x))
ACCORD_UNARY(long long, abs, long long, llabs(x))
ACCORD_UNARY(float, rsqrt, float, rsqrtf(x))
#ifdef ACCORD_RUN_TIME_COMPILATION
ACCORD_UNARY(double, abs, double, fabs(x))
ACCORD_UNARY(float, abs, float, fabsf(x))
ACCORD_UNARY(bool, isnan, double, __builtin_isnan(x))
ACCORD_UNARY(bool, isinf, double, __builtin_isinf(x))
ACCORD_UNARY(bool, isfinite, double, __builtin_isfinite(x))
#endif
ACCORD_UNARY(long long, __double_as_longlong, double, __builtin_bit_cast(long long, x))
ACCORD_UNARY(double, __longlong_as_double, long long, __builtin_bit_cast(double, x))
ACCORD_UNARY(int, __float_as_int, float, __builtin_bit_cast(int, x))
ACCORD_UNARY(unsigned, __float_as_uint, float, __builtin_bit_cast(unsigned, x))
ACCORD_UNARY(float, __int_as_float, int, __builtin_bit_cast(float, x))
ACCORD_UNARY(float, __uint_as_float, unsigned, __builtin_bit_cast(float, x))
ACCORD_UNARY(int, __double2hiint, double, int(__double_as_longlong(x) >> 32))
ACCORD_UNARY(int, __double2loint, double, int(__double_as_longlong(x)))
ACCORD_UNARY(int, __float2int_rn, float, int(rintf(x)))
ACCORD_UNARY(int, __float2int_rd, float, int(floorf(x)))
ACCORD_UNARY(int, __float2int_rz, float, int(x))
ACCORD_UNARY(int, __double2int_rn, double, int(rint(x)))
ACCORD_UNARY(int, __double2int_rd, double, int(floor(x)))
ACCORD_UNARY(int, __popc, unsigned, __builtin_popcount(x))
ACCORD_UNARY(int, __popcll, unsigned long long, __builtin_popcountll(x))
ACCORD_UNARY(int, __ffs, int, __builtin_ffs(x))
ACCORD_UNARY(int, __ffsll, long long, __builtin_ffsll(x))
ACCORD_UNARY(int, __clz, int, x == 0 ? 32 : __builtin_clz(x))
ACCORD_UNARY(int, __clzll, long long, x == 0 ? 64 : __builtin_clzll(x))
ACCORD_UNARY(unsigned, __brev, unsigned, __builtin_bitreverse32(x))
ACCORD_UNARY(float, __saturatef, float, fminf(fmaxf(x, 0), 1))
/* The C library declares these names for the host. */
ACCORD_UNARY(float, __expf, float, expf(x))
ACCORD_UNARY(float, __logf, float, logf(x))
ACCORD_UNARY(float, __log2f, float, log2f(x))
ACCORD_UNARY(float, __sinf, float, sinf(x))
ACCORD_UNARY(float, __cosf, float, cosf(x))
ACCORD_BINARY(float, __powf, powf(x, y))
ACCORD_BINARY(float, __fdividef, x / y)
ACCORD_BINARY(float, __fadd_rn, x + y)
ACCORD_BINARY(float, __fmul_rn, x * y)
ACCORD_BINARY(double, __dadd_rn, x + y)
ACCORD_BINARY(double, __dmul_rn, x * y)
ACCORD_BINARY(unsigned, umin, min(x, y))
ACCORD_BINARY(unsigned, umax, max(x, y))
ACCORD_BINARY(unsigned, __umul24, (x & 0xffffff) * (y & 0xffffff))
ACCORD_BINARY(int, __mul24, int((long long)(int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8)))
ACCORD_BINARY(unsigned, __umulhi, (unsigned long long)x * y >> 32)
ACCORD_BINARY(unsigned long long, __umul64hi, (unsigned __int128)x * y >> 64)
    /* clang-format on */
    ACCORD_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}

#undef ACCORD_BINARY
#undef ACCORD_UNARY
#undef ACCORD_MIXED
#undef ACCORD_EXTREMES
#undef ACCORD_REAL
#undef ACCORD_LIBM2
#undef ACCORD_LIBM1
#undef ACCORD_FLOAT2
#undef ACCORD_FLOAT1
