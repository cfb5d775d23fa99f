// Enqueues small commands on the first OpenCL device, and prints the rate and the peak memory.
// Usage: mock_throughput transfers|events|kernels COMMANDS [commands between waits; 0 waits only at the end]
#include <CL/cl.h>
#include <sys/resource.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

namespace {

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "an OpenCL call failed with %d\n", status);
  std::exit(1);
}

class Load {
 public:
  Load() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    for (cl_command_queue& queue : queues_) queue = clCreateCommandQueue(context_, device, 0, nullptr);
    for (cl_mem& buffer : buffers_) buffer = clCreateBuffer(context_, 0, sizeof source_, nullptr, nullptr);
  }

  // A fill, an upload, a copy and a download in turn, 64 bytes each.
  void transfer(long i, cl_command_queue queue, cl_uint waits, const cl_event* list, cl_event* event) {
    const size_t size = sizeof source_;
    const auto [a, b] = buffers_;
    if (i % 4 == 0) check(clEnqueueFillBuffer(queue, b, &i, sizeof i, 0, size, waits, list, event));
    if (i % 4 == 1) check(clEnqueueWriteBuffer(queue, a, 0, 0, size, source_.data(), waits, list, event));
    if (i % 4 == 2) check(clEnqueueCopyBuffer(queue, a, b, 0, 0, size, waits, list, event));
    if (i % 4 == 3) check(clEnqueueReadBuffer(queue, b, 0, 0, size, target_.data(), waits, list, event));
  }

  void transfers(long i) { transfer(i, queues_[0], 0, nullptr, nullptr); }

  // The same, alternating between two queues, each command waiting for the one before.
  void events(long i) {
    cl_event before = last_;
    transfer(i, queues_.at(i % 2), before != nullptr ? 1 : 0, before != nullptr ? &before : nullptr, &last_);
    check(clFlush(queues_.at(i % 2)));
    if (before != nullptr) check(clReleaseEvent(before));
  }

  void kernels(long) {
    if (kernel_ == nullptr) {
      const char* source = "kernel void touch(global int* p) { p[get_global_id(0)] = 1; }";
      cl_program program = clCreateProgramWithSource(context_, 1, &source, nullptr, nullptr);
      check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
      kernel_ = clCreateKernel(program, "touch", nullptr);
      check(clSetKernelArg(kernel_, 0, sizeof(cl_mem), buffers_.data()));
    }
    const size_t items = source_.size();
    check(clEnqueueNDRangeKernel(queues_[0], kernel_, 1, nullptr, &items, &items, 0, nullptr, nullptr));
  }

  void finish() {
    for (cl_command_queue queue : queues_) check(clFinish(queue));
  }

 private:
  cl_context context_ = nullptr;
  cl_kernel kernel_ = nullptr;
  cl_event last_ = nullptr;
  std::array<cl_command_queue, 2> queues_{};
  std::array<cl_mem, 2> buffers_{};
  std::array<cl_int, 16> source_{}, target_{};
};

}  // namespace

int main(int argc, char** argv) {
  const std::string name = argc > 2 ? argv[1] : "";
  if (name != "transfers" && name != "events" && name != "kernels") {
    std::fputs("usage: mock_throughput transfers|events|kernels COMMANDS [BATCH]\n", stderr);
    return 2;
  }
  const auto step = name == "transfers" ? &Load::transfers
                    : name == "events"  ? &Load::events
                                        : &Load::kernels;
  const long commands = std::atol(argv[2]);
  const long batch = argc > 3 ? std::atol(argv[3]) : 100;
  Load load;
  (load.*step)(0);
  load.finish();
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  for (long i = 1; i <= commands; ++i) {
    (load.*step)(i);
    if (batch > 0 && i % batch == 0) load.finish();
  }
  load.finish();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  std::printf("%.0f commands/s %.0f commands/CPU-s %ld KiB\n",
              static_cast<double>(commands) / seconds.count(), static_cast<double>(commands) / cpu_seconds,
              usage.ru_maxrss);
}
