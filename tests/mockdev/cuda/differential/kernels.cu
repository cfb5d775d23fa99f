// What kernels compute.
#include <cooperative_groups.h>

#include <cassert>

#include "rules.cuh"

namespace cg = cooperative_groups;

__global__ void shuffle(int* out, int which) {
  const int me = threadIdx.x, value = 100 + me;
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int& result = out[me];
  if (which == 0) result = __shfl_sync(~0U, value, 11, 8);
  if (which == 1) result = __shfl_up_sync(~0U, value, 3, 16);
  if (which == 2) result = int(__shfl_down_sync(~0U, double(value), 5));
  if (which == 3) result = __shfl_xor_sync(~0U, value, 9, 8);
  if (which == 4) result = __ballot_sync(~0U, me % 3 == 0) >> 8;
  if (which == 5) result = __any_sync(~0U, me == 40) + 2 * __all_sync(~0U, me < 40);
  if (which == 6) result = tile.shfl_down(value, 2) + 1000 * tile.ballot(me % 5 == 0);
  if (which == 7) result = __syncthreads_count(me % 7 == 0) + 100 * __syncthreads_and(me < 63);
  if (which == 8 && me % 4 == 1) result = __activemask() >> 8;
  if (which == 9 && me % 32 < 4) result = __shfl_sync(0xF, value, 2);
}

RULE(warps) {
  for (int which = 0; which < 10; ++which) {
    int* out = device_array<int>(64);
    shuffle<<<1, 64>>>(out, which);
    show_array("lanes", out, 64);
  }
}

__global__ void update(int* whole, double* real) {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned* counter = reinterpret_cast<unsigned*>(whole + 7);
  atomicAdd(whole, me), atomicSub(whole + 1, 2), atomicMin(whole + 2, -me), atomicMax(whole + 3, me);
  atomicOr(whole + 4, 1 << me % 9), atomicXor(whole + 5, me * 3 + 1), atomicCAS(whole + 6, 0, 42);
  atomicInc(counter, 16), atomicDec(counter + 1, 20), atomicExch(whole + 9, 5);
  atomicAdd(real, me * 0.5);
}

RULE(atomics) {
  int* whole = device_array<int>(10);
  double* real = device_array<double>(1);
  update<<<3, 50>>>(whole, real);
  show_array("whole", whole, 10);
  show_array("real", real, 1);
}

__global__ void calculate(double* out, double x, int n) {
  double whole, s, c;
  int exponent;
  sincos(x, &s, &c);
  const double fraction = modf(-x, &whole), mantissa = frexp(x, &exponent);
  const double all[] = {sqrt(x),
                        rsqrt(x),
                        exp(x),
                        log(x),
                        pow(x, 1.5),
                        erf(x),
                        erfc(x),
                        atan2(x, 2.0),
                        s,
                        c,
                        fraction,
                        whole,
                        mantissa,
                        double(exponent),
                        fma(x, x, 1.0),
                        std::tanh(x),
                        std::abs(-x),
                        cospi(x),
                        double(min(n, -2)),
                        double(max(3U, 7U)),
                        double(__popc(n)),
                        double(__clz(n)),
                        double(__ffs(n)),
                        double(__brev(n) >> 24),
                        double(__mul24(-n, n)),
                        floorf(float(x)),
                        double(abs(-n))};
  for (int i = 0; i < 27; ++i) out[i] = all[i];
}

RULE(mathematics) {
  double* out = device_array<double>(27);
  calculate<<<1, 1>>>(out, 1.375, 44);
  show_array("values", out, 27);
}

struct Mixed {
  char letter;
  double number;
  short pair[2];
};
__constant__ Mixed settings = {'a', 2.5, {3, 4}};
__device__ int launches;
struct Arrays {
  int count;
  int* parts[2];
};

template <int Factor>
__global__ void reverse(Arrays arrays, int** table) {
  extern __shared__ int staged[];
  const int me = threadIdx.x + blockDim.x * threadIdx.y;
  staged[me] = Factor * me + int(settings.number) + settings.pair[1] + blockIdx.z;
  __syncthreads();
  arrays.parts[blockIdx.z][me] = staged[arrays.count - 1 - me];
  if (me == 0) table[blockIdx.z][arrays.count] = gridDim.z, atomicAdd(&launches, 1);
}

RULE(variables_and_pointers) {
  const Arrays arrays = {6, {device_array<int>(7), device_array<int>(7)}};
  int** table = device_array<int*>(2);
  cudaMemcpy(table, arrays.parts, sizeof arrays.parts, cudaMemcpyHostToDevice);
  reverse<10><<<dim3(1, 1, 2), dim3(3, 2), 6 * sizeof(int)>>>(arrays, table);
  show_array("first", arrays.parts[0], 7);
  const double number = 500;
  cudaMemcpyToSymbol(settings, &number, sizeof number, offsetof(Mixed, number));
  reverse<1><<<dim3(1, 1, 2), dim3(3, 2), 6 * sizeof(int)>>>(arrays, table);
  show_array("second", arrays.parts[1], 7);
  int count = 0;
  size_t size = 0;
  SHOW((cudaMemcpyFromSymbol(&count, launches, sizeof count), count));
  SHOW((cudaGetSymbolSize(&size, settings), size));
}

__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

__global__ void speak(int n) {
  printf("%d %5.2f %s %c %lld %#x %u%%\n", factorial(n), 1.5F, "text", 'c', -(1LL << 40), 255, threadIdx.x);
  printf("plain\n");
}

RULE(printing) {
  speak<<<1, 1>>>(5);
  SHOW(cudaDeviceSynchronize());
}

__global__ void insist(int n) { assert(n > 0); }

RULE(assertions) {
  insist<<<1, 1>>>(1);
  SHOW(cudaDeviceSynchronize());
  insist<<<1, 1>>>(0);
  SHOW(cudaDeviceSynchronize());
}

// As old programs end a reduction.
__global__ void sum_in_step(int* out) {
  __shared__ volatile int part[64];
  const int me = threadIdx.x;
  part[me] = me * me;
  __syncthreads();
  if (me >= 32) return;
  for (int step = 32; step > 0; step /= 2) {
    if (me < step) part[me] += part[me + step];
  }
  if (me == 0) *out = part[0];
}

RULE(lanes_in_step) {
  int* out = device_array<int>(1);
  sum_in_step<<<1, 64>>>(out);
  show_array("sum", out, 1);
}

RULE(rectangles) {
  char host[24], *device = nullptr;
  size_t pitch = 0;
  for (int i = 0; i < 24; ++i) host[i] = char(i);
  cudaMallocPitch(&device, &pitch, 6, 3);
  SHOW(pitch);
  cudaMemset2D(device, pitch, 99, 6, 3);
  cudaMemcpy2D(device + 1, pitch, host, 8, 4, 3, cudaMemcpyHostToDevice);
  char* packed = device_array<char>(18);
  cudaMemcpy2DAsync(packed, 6, device, pitch, 6, 3, cudaMemcpyDeviceToDevice);
  show_array("rows", packed, 18);
}
