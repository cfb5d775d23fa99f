#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__global__ void set(int* out) { *out = 42; }

extern "C" void launch(int* out) { set<<<1, 1>>>(out); }
