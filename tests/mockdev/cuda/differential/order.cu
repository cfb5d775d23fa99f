// Which calls wait, and which work follows which. A slow kernel sets a flag in pinned memory at its end.
#include <cstdlib>
#include <functional>
#include <vector>

#include "rules.cuh"

__global__ void set_late(volatile int* flag, long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
  *flag = 1;
}

__global__ void read_flag(const volatile int* flag, int* seen) { *seen = *flag; }

namespace {

constexpr size_t kBytes = 4096;

struct Bench {
  Bench() {
    cudaMallocHost(&flag, sizeof(int));
    cudaMallocHost(&seen, sizeof(int));
    cudaMallocHost(&pinned, 2 * kBytes);
    cudaMallocManaged(&managed, kBytes);
    for (cudaStream_t* stream : {&blocking, &other}) cudaStreamCreate(stream);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    // Loading a kernel may wait for the device.
    set_late<<<1, 1>>>(flag, 0);
    read_flag<<<1, 1>>>(flag, seen);
    cudaDeviceSynchronize();
  }

  void hold(cudaStream_t stream) {
    cudaDeviceSynchronize();
    *flag = 0;
    set_late<<<1, 1, 0, stream>>>(flag, 40'000'000);
  }

  // The first round lets the driver load what the call needs.
  void waits(const char* name, const std::function<void()>& call) {
    call();
    std::printf("%s waits for:", name);
    for (const auto& [which, stream] : streams()) {
      hold(stream);
      call();
      if (*static_cast<volatile int*>(flag) == 1) std::printf(" %s", which);
    }
    std::printf("\n");
  }

  int sees(cudaStream_t reader) {
    read_flag<<<1, 1, 0, reader>>>(flag, seen);
    cudaStreamSynchronize(reader);
    return *seen;
  }

  std::vector<std::pair<const char*, cudaStream_t>> streams() const {
    return {{"legacy", nullptr},
            {"blocking", blocking},
            {"non-blocking", apart},
            {"per-thread", cudaStreamPerThread}};
  }

  int *flag, *seen;
  char *pinned, *managed;
  char* device = device_array<char>(2 * kBytes);
  char* pageable = static_cast<char*>(std::calloc(2, kBytes));
  cudaStream_t blocking, other, apart;
  cudaEvent_t event;
};

}  // namespace

#define WAITS(call) b.waits(#call, [&] { call; })

RULE(copies_block) {
  Bench b;
  WAITS(cudaMemcpy(b.device, b.pinned, kBytes, cudaMemcpyHostToDevice));
  WAITS(cudaMemcpy(b.device, b.pageable, kBytes, cudaMemcpyHostToDevice));
  WAITS(cudaMemcpy(b.pinned, b.device, kBytes, cudaMemcpyDeviceToHost));
  WAITS(cudaMemcpy(b.pageable, b.device, kBytes, cudaMemcpyDeviceToHost));
  WAITS(cudaMemcpy(b.device, b.device + kBytes, kBytes, cudaMemcpyDeviceToDevice));
  WAITS(cudaMemcpy(b.pinned, b.pageable, kBytes, cudaMemcpyHostToHost));
  WAITS(cudaMemcpy(b.device, b.managed, kBytes, cudaMemcpyDefault));
  WAITS(cudaMemcpy2D(b.pageable, 64, b.device, 128, 32, 8, cudaMemcpyDeviceToHost));
  WAITS(cudaMemset(b.device, 0, kBytes));
  WAITS(cudaMemset(b.pinned, 0, kBytes));
  WAITS(cudaMemset(b.managed, 0, kBytes));
  WAITS(cudaMemset2D(b.device, 128, 0, 32, 8));
}

RULE(asynchronous_copies_block) {
  Bench b;
  WAITS(cudaMemcpyAsync(b.device, b.pinned, kBytes, cudaMemcpyHostToDevice, b.blocking));
  WAITS(cudaMemcpyAsync(b.device, b.pageable, kBytes, cudaMemcpyHostToDevice, b.blocking));
  WAITS(cudaMemcpyAsync(b.pinned, b.device, kBytes, cudaMemcpyDeviceToHost, b.blocking));
  WAITS(cudaMemcpyAsync(b.pageable, b.device, kBytes, cudaMemcpyDeviceToHost, b.blocking));
  WAITS(cudaMemcpyAsync(b.pageable, b.pageable + kBytes, kBytes, cudaMemcpyHostToHost, b.blocking));
  WAITS(cudaMemcpyAsync(b.pinned, b.pinned + kBytes, kBytes, cudaMemcpyHostToHost, b.blocking));
  WAITS(cudaMemsetAsync(b.pinned, 0, kBytes, b.blocking));
}

RULE(other_calls_block) {
  Bench b;
  void* memory = nullptr;
  WAITS(cudaDeviceSynchronize());
  WAITS(cudaStreamSynchronize(nullptr));
  WAITS(cudaStreamSynchronize(b.other));
  WAITS(cudaStreamSynchronize(b.apart));
  WAITS((cudaEventRecord(b.event), cudaEventSynchronize(b.event)));
  WAITS((cudaEventRecord(b.event, b.other), cudaEventSynchronize(b.event)));
  WAITS(cudaMalloc(&memory, kBytes));
  WAITS(cudaMallocHost(&memory, kBytes));
  WAITS(cudaFree(nullptr));
  WAITS((cudaMalloc(&memory, kBytes), cudaFree(memory)));
  WAITS((cudaMallocHost(&memory, kBytes), cudaFreeHost(memory)));
  WAITS((cudaMallocManaged(&memory, kBytes), cudaFree(memory)));
  WAITS((cudaMallocAsync(&memory, kBytes, b.blocking), cudaFreeAsync(memory, b.blocking)));
  WAITS((cudaHostRegister(b.pageable, kBytes, 0), cudaHostUnregister(b.pageable)));
  WAITS((cudaStreamDestroy(b.other), cudaStreamCreate(&b.other)));
}

RULE(default_streams) {
  Bench b;
  for (const auto& [reader_name, reader] :
       {std::pair("legacy", cudaStream_t()), std::pair("blocking", b.other),
        std::pair("per-thread", cudaStreamPerThread)}) {
    std::printf("%s follows:", reader_name);
    for (const auto& [name, stream] : b.streams()) {
      b.hold(stream);
      if (b.sees(reader) == 1) std::printf(" %s", name);
    }
    std::printf("\n");
  }
  b.hold(nullptr);
  SHOW(b.sees(b.apart));
  b.hold(b.blocking);
  SHOW((cudaEventRecord(b.event), b.sees(b.other)));
  b.hold(b.blocking);
  SHOW(cudaStreamQuery(nullptr));
  b.hold(nullptr);
  SHOW(cudaStreamQuery(b.other));
  SHOW(cudaStreamQuery(b.apart));
  SHOW(cudaGetLastError());
}

RULE(events_bind_at_the_call) {
  Bench b;
  float time = 0;
  SHOW(cudaEventQuery(b.event));
  SHOW(cudaEventSynchronize(b.event));
  SHOW(cudaEventElapsedTime(&time, b.event, b.event));
  b.hold(b.blocking);
  cudaStreamWaitEvent(b.apart, b.event);
  cudaEventRecord(b.event, b.blocking);
  SHOW(b.sees(b.apart));
  cudaStreamWaitEvent(b.apart, b.event);
  cudaEventRecord(b.event, b.other);
  SHOW(b.sees(b.apart));
  b.hold(b.blocking);
  cudaEventRecord(b.event, b.blocking);
  SHOW(cudaEventQuery(b.event));
  while (cudaEventQuery(b.event) == cudaErrorNotReady) continue;
  SHOW(*b.flag);
  SHOW(cudaEventElapsedTime(&time, b.event, b.event));
  SHOW(time == 0);
}

RULE(busy_objects_may_be_destroyed) {
  Bench b;
  b.hold(b.blocking);
  cudaEventRecord(b.event, b.blocking);
  cudaStreamWaitEvent(b.apart, b.event);
  SHOW(cudaEventDestroy(b.event));
  SHOW(cudaStreamDestroy(b.blocking));
  SHOW(*b.flag);
  SHOW(b.sees(b.apart));
}

RULE(host_functions_keep_their_place) {
  static Bench b;
  static int before = -1, status = -1;
  b.hold(b.blocking);
  cudaLaunchHostFunc(
      b.blocking, [](void*) { before = *b.flag, *b.flag = 7; }, nullptr);
  cudaStreamAddCallback(
      b.blocking, [](cudaStream_t, cudaError_t error, void*) { status = error; }, nullptr, 0);
  SHOW(before);
  SHOW(b.sees(b.blocking));
  SHOW(before);
  SHOW(status);
}

RULE(pageable_sources_are_staged) {
  Bench b;
  b.hold(b.blocking);
  b.pageable[0] = 5;
  cudaMemcpyAsync(b.device, b.pageable, 1, cudaMemcpyHostToDevice, b.blocking);
  b.pinned[0] = 5;
  cudaMemcpyAsync(b.device + 1, b.pinned, 1, cudaMemcpyHostToDevice, b.blocking);
  b.pageable[0] = b.pinned[0] = 6;
  show_array("pageable and pinned", b.device, 2);
}
