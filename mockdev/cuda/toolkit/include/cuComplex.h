/* Complex numbers, for the host and for kernels. */
#pragma once

#include <accord/vectors.h>

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

/* clang-format off */
#define ACCORD_COMPLEX(C, T, f)                                                                               \
  ACCORD_ANYWHERE C make_##C(T x, T y) { return make_##T##2(x, y); }                                          \
  ACCORD_ANYWHERE T cuCreal##f(C a) { return a.x; }                                                           \
  ACCORD_ANYWHERE T cuCimag##f(C a) { return a.y; }                                                           \
  ACCORD_ANYWHERE T cuCabs##f(C a) { return __builtin_hypot##f(a.x, a.y); }                                   \
  ACCORD_ANYWHERE C cuConj##f(C a) { return make_##C(a.x, -a.y); }                                            \
  ACCORD_ANYWHERE C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                            \
  ACCORD_ANYWHERE C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                            \
  ACCORD_ANYWHERE C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }    \
  ACCORD_ANYWHERE C cuCdiv##f(C a, C b) {                                                                     \
    const T size = cuCabs##f(b);                                                                              \
    return cuCmul##f(make_##C(a.x / size, a.y / size), make_##C(b.x / size, -b.y / size));                    \
  }
ACCORD_COMPLEX(cuFloatComplex, float, f)
ACCORD_COMPLEX(cuDoubleComplex, double, )
#undef ACCORD_COMPLEX
/* clang-format on */
#define make_cuComplex make_cuFloatComplex
