// Programs with one mistake each. Usage: client NAME [mended]. A comment `at: ROLE` marks a line that the
// finding must name. The build makes a HIP program of it, too.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <nvToolsExt.h>

#include <cstdio>
#include <map>
#include <string>

namespace {

bool mended = false;
std::map<std::string, int (*)()> cases;

#define CASE(name)                                             \
  int name();                                                  \
  const bool name##_listed = (cases[#name] = name) != nullptr; \
  int name()

constexpr int kCount = 256;
constexpr size_t kBytes = kCount * sizeof(double);
double *a, *b, *pinned;
cudaStream_t first, second;

void order_streams() {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  cudaEventDestroy(event);
}

double element(const double* array, int index) {
  double value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, array + index, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

__global__ void fill(double* out, double value) { out[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void add(const double* in, double* out) { out[threadIdx.x] += in[threadIdx.x]; }

CASE(missing_wait) {
  nvtxNameCudaStreamA(first, "uploads");
  nvtxRangePushA("one step");
  cudaMemcpyAsync(a, pinned, kBytes, cudaMemcpyHostToDevice, first);  // at: write
  if (mended) order_streams();
  add<<<1, kCount, 0, second>>>(a, b);  // at: read
  nvtxRangePop();
  return mended && element(b, 5) != 5;
}

CASE(halves_overlap) {
  fill<<<1, 128, 0, first>>>(a, 1);                            // at: write
  fill<<<1, 128, 0, second>>>(a + 127 + (mended ? 1 : 0), 2);  // at: write
  return 0;
}

__global__ void through_table(double* const* table) { table[0][threadIdx.x] = 1; }

CASE(table_of_pointers) {
  cudaMemcpy(b, &a, sizeof a, cudaMemcpyHostToDevice);
  cudaMemsetAsync(a, 0, kBytes, first);  // at: write
  if (mended) order_streams();
  through_table<<<1, 4, 0, second>>>(reinterpret_cast<double**>(b));  // at: write
  return 0;
}

CASE(non_blocking_stream) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, mended ? cudaStreamDefault : cudaStreamNonBlocking);
  cudaMemset(a, 0, kBytes);             // at: write
  add<<<1, kCount, 0, stream>>>(a, b);  // at: read
  return cudaStreamDestroy(stream);
}

CASE(order_rests_on_free) {
  void* scratch;
  cudaMalloc(&scratch, 8);
  fill<<<1, kCount, 0, first>>>(a, 3);  // at: write
  if (mended) order_streams();
  cudaFree(scratch);
  add<<<1, kCount, 0, second>>>(a, b);  // at: read
  return element(b, 0) != 3;
}

CASE(pageable_source_reused) {
  static double source = 4;
  cudaMemcpyAsync(a, &source, sizeof source, cudaMemcpyHostToDevice, first);  // at: read
  if (mended) cudaStreamSynchronize(first);
  source = 5;
  return element(a, 0) != 4;
}

CASE(pinned_source_reused) {
  cudaMemcpyAsync(a, pinned, kBytes, cudaMemcpyHostToDevice, first);  // at: read
  if (mended) cudaStreamSynchronize(first);
  pinned[0] = 5;
  return 0;
}

CASE(pageable_target_never_awaited) {
  static double target = -1;
  cudaMemcpyAsync(&target, a, sizeof target, cudaMemcpyDeviceToHost, first);  // at: write
  if (mended) cudaStreamSynchronize(first);
  if (!mended) std::exit(target != 0);
  return 0;
}

CASE(managed_read_early) {
  double* managed;
  cudaMallocManaged(&managed, 4096);
  fill<<<1, kCount, 0, first>>>(managed, 1);
  if (mended) cudaStreamSynchronize(first);
  std::printf("%g\n", managed[0]);  // at: touch
  return cudaFree(managed);
}

CASE(freed_in_another_stream) {
  double* scratch;
  cudaMallocAsync(&scratch, kBytes, first);
  fill<<<1, kCount, 0, first>>>(scratch, 1);  // at: write
  if (mended) order_streams();
  return cudaFreeAsync(scratch, second);  // at: write
}

CASE(stream_used_late) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  if (mended) cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);                                                          // at: free
  return !mended && cudaStreamSynchronize(stream) != cudaErrorInvalidResourceHandle;  // at: use
}

CASE(memory_used_late) {
  double* scratch;
  cudaMalloc(&scratch, kBytes);
  cudaFree(scratch);                                                     // at: free
  return !mended && cudaMemset(scratch, 0, 8) != cudaErrorInvalidValue;  // at: use
}

CASE(event_leaks) {
  cudaEvent_t event;
  cudaEventCreate(&event);  // at: made
  return mended ? cudaEventDestroy(event) : 0;
}

__global__ void shift(const double* in, double* out, int by) {
  out[threadIdx.x] = in[threadIdx.x + by];  // at: read
}

CASE(reads_past_end) {
  shift<<<1, kCount>>>(a, b, mended ? 0 : 1);  // at: launch
  return cudaDeviceSynchronize();
}

// The mended one counts from 1, as Fortran does.
CASE(host_pointer_passed) {
  static double pageable[kCount + 1];
  shift<<<1, kCount>>>(mended ? a - 1 : pageable, b, 1);  // at: launch
  return cudaDeviceSynchronize() != (mended ? cudaSuccess : cudaErrorIllegalAddress);
}

__global__ void rotate(double* data, bool barrier) {
  __shared__ double staged[kCount];
  staged[threadIdx.x] = threadIdx.x;  // at: write
  if (barrier) __syncthreads();
  data[threadIdx.x] = staged[(threadIdx.x + 1) % kCount];  // at: read
}

CASE(barrier_missing) {
  rotate<<<1, kCount>>>(a, mended);
  return 0;
}

// Its loop makes lanes part and meet again.
__global__ void scan(double* data, bool synchronised) {
  __shared__ double sums[32];
  const int me = threadIdx.x;
  sums[me] = 1;
  for (int step = 1; step < 32; step *= 2) {
    if (synchronised) __syncwarp();
    double left = 0;
    if (me >= step) left = sums[me - step];
    if (synchronised) __syncwarp();
    if (me < step) continue;
    sums[me] += left;
  }
  data[me] = sums[me];
}

CASE(lanes_in_step) {
  scan<<<1, 32>>>(b, mended);
  scan<<<1, 32>>>(a, mended);
  return element(a, 31) != 32 || element(a, 20) != 21;
}

__global__ void count(double* total, bool atomic) {
  if (atomic) atomicAdd(total, 1);
  if (!atomic) *total += 1;  // at: write
}

CASE(lanes_share_a_sum) {
  count<<<1, 32>>>(a, mended);
  return mended && element(a, 0) != 32;
}

CASE(product_too_early) {
  cublasHandle_t handle;
  const double one = 1, zero = 0;
  cublasCreate(&handle);
  cublasSetStream(handle, second);
  // The mended one falls between the columns.
  cudaMemsetAsync(a + (mended ? 4 : 3), 0, 8, first);                                     // at: write
  cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, a, 8, a, 8, &zero, b, 4);  // at: read
  return cublasDestroy(handle);
}

CASE(transform_too_early) {
  cufftHandle plan;
  int size = 4;
  auto* numbers = reinterpret_cast<cufftDoubleComplex*>(a);
  cufftPlanMany(&plan, 1, &size, &size, 1, 8, &size, 1, 8, CUFFT_Z2Z, 2);
  cufftSetStream(plan, second);
  cudaMemcpyAsync(pinned, numbers + (mended ? 4 : 8), 16, cudaMemcpyDeviceToHost, first);  // at: read
  cufftExecZ2Z(plan, numbers, numbers, CUFFT_FORWARD);                                     // at: write
  return cufftDestroy(plan);
}

CASE(peer_not_enabled) {
  double* remote;
  cudaSetDevice(1);
  cudaMalloc(&remote, kBytes);
  cudaMemcpyPeer(remote, 1, a, 0, kBytes);
  if (mended) cudaDeviceEnablePeerAccess(0, 0);
  shift<<<1, kCount>>>(b, remote, 0);  // at: launch
  const bool right = cudaDeviceSynchronize() == (mended ? cudaSuccess : cudaErrorIllegalAddress);
  if (mended) cudaDeviceDisablePeerAccess(0);
  cudaFree(remote);
  cudaSetDevice(0);
  return !right;
}

__global__ void allocate(double** out) { *out = static_cast<double*>(malloc(8)); }

CASE(kernel_allocates) {
  if (!mended) allocate<<<1, 1>>>(reinterpret_cast<double**>(a));  // at: launch
  return cudaGetLastError() != (mended ? cudaSuccess : cudaErrorNotSupported);
}

__global__ void sum_of_warp(double* out) {
  double sum = 1;
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down_sync(-1, sum, step);
  if (threadIdx.x == 0) *out = sum;
}

// These have no mistake, and print what they meet.
CASE(warp_size) {
  sum_of_warp<<<1, 128>>>(a);
  return std::printf("%g lanes\n", element(a, 0)) < 0;
}

CASE(statuses) {
  void* memory = nullptr;
  const cudaError_t allocated = cudaMalloc(&memory, 8);
  fill<<<1, 1>>>(a, 1);
  const cudaError_t launched = cudaGetLastError();
  const cudaError_t awaited = cudaDeviceSynchronize();
  for (const cudaError_t status : {allocated, launched, awaited, cudaFree(memory)})
    std::printf("%s ", cudaGetErrorName(status));
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  mended = argc > 2;
  if (cudaMalloc(&a, kBytes) || cudaMalloc(&b, kBytes) || cudaMallocHost(&pinned, kBytes)) return 9;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  for (int i = 0; i < kCount; ++i) pinned[i] = i;
  for (double* array : {a, b}) cudaMemset(array, 0, kBytes);
  cudaDeviceSynchronize();

  const int status = cases.at(argv[1])();
  cudaDeviceSynchronize();
  for (cudaStream_t stream : {first, second}) cudaStreamDestroy(stream);
  for (double* array : {a, b}) cudaFree(array);
  cudaFreeHost(pinned);
  return status;
}
