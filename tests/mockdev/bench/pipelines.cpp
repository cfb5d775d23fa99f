// Times copies and pipelines of copies on the first OpenCL device, and prints them as CSV. On the mock the
// time is virtual, so the same program gives the measurement and the prediction.
// Usage: mock_pipelines [fit|held-out] [smallest size in bytes]
#include <CL/cl.h>

#include <accord/mock.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = kKiB * kKiB;
constexpr size_t kLargest = 128 * kMiB;

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "an OpenCL call failed with %d\n", status);
  std::exit(1);
}

struct Lane {
  cl_command_queue queue;
  cl_mem input, output;
  void *source, *target, *pageable;
};

class Rig {
 public:
  Rig() {
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device_, nullptr));
    cl_int status = CL_SUCCESS;
    context_ = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status);
    check(status);
    for (Lane& lane : lanes_) {
      lane.queue = clCreateCommandQueue(context_, device_, 0, &status);
      check(status);
      lane.input = buffer(0);
      lane.output = buffer(0);
      lane.source = pinned(lane.queue);
      lane.target = pinned(lane.queue);
      lane.pageable = std::calloc(kLargest, 1);
    }
    const char* source = "kernel void touch(global int* p) { p[get_global_id(0)] = 1; }";
    cl_program program = clCreateProgramWithSource(context_, 1, &source, nullptr, &status);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    kernel_ = clCreateKernel(program, "touch", &status);
    check(status);
    check(clReleaseProgram(program));
  }

  ~Rig() {
    clReleaseKernel(kernel_);
    for (cl_mem memory : buffers_) clReleaseMemObject(memory);
    for (const Lane& lane : lanes_) {
      clReleaseCommandQueue(lane.queue);
      std::free(lane.pageable);
    }
    clReleaseContext(context_);
  }
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  // Each letter of `steps` is a command, and the chunks go round the streams. The median is in microseconds.
  double time(const std::string& steps, size_t bytes, int streams, int chunks) {
    std::vector<double> rounds(mock_ ? 1 : 7);
    for (double& round : rounds) {
      const double start = now();
      for (int chunk = 0; chunk < chunks; ++chunk) {
        for (const char step : steps) enqueue(step, lanes_.at(chunk % streams), bytes);
        check(clFlush(lanes_.at(chunk % streams).queue));
      }
      for (int i = 0; i < streams; ++i) check(clFinish(lanes_.at(i).queue));
      round = now() - start;
    }
    std::sort(rounds.begin(), rounds.end());
    return rounds[rounds.size() / 2];
  }

 private:
  double now() const {
    if (mock_) return 1e-3 * static_cast<double>(mock_->now_ns());
    const auto since = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::micro>(since).count();
  }

  cl_mem buffer(cl_mem_flags flags) {
    cl_int status = CL_SUCCESS;
    cl_mem made = clCreateBuffer(context_, flags, kLargest, nullptr, &status);
    check(status);
    return buffers_.emplace_back(made);
  }

  void* pinned(cl_command_queue queue) {
    cl_int status = CL_SUCCESS;
    void* mapped = clEnqueueMapBuffer(queue, buffer(CL_MEM_ALLOC_HOST_PTR), CL_TRUE,
                                      CL_MAP_READ | CL_MAP_WRITE, 0, kLargest, 0, nullptr, nullptr, &status);
    check(status);
    return mapped;
  }

  void enqueue(char step, const Lane& lane, size_t bytes) {
    const cl_uint zero = 0;
    const size_t items = bytes / sizeof(cl_int);
    cl_command_queue q = lane.queue;
    if (step == 'u' || step == 'U') {
      void* host = step == 'u' ? lane.source : lane.pageable;
      check(clEnqueueWriteBuffer(q, lane.input, CL_FALSE, 0, bytes, host, 0, nullptr, nullptr));
    } else if (step == 'd' || step == 'D') {
      void* host = step == 'd' ? lane.target : lane.pageable;
      check(clEnqueueReadBuffer(q, lane.output, CL_FALSE, 0, bytes, host, 0, nullptr, nullptr));
    } else if (step == 'c') {
      check(clEnqueueCopyBuffer(q, lane.input, lane.output, 0, 0, bytes, 0, nullptr, nullptr));
    } else if (step == 'f') {
      check(clEnqueueFillBuffer(q, lane.output, &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr));
    } else {
      check(clSetKernelArg(kernel_, 0, sizeof(cl_mem), &lane.output));
      check(clEnqueueNDRangeKernel(q, kernel_, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    }
  }

  const accord_mock_control* mock_ = accord_mock_find();
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_kernel kernel_ = nullptr;
  std::array<Lane, 4> lanes_{};
  std::vector<cl_mem> buffers_;
};

}  // namespace

int main(int argc, char** argv) {
  const std::string only = argc > 1 ? argv[1] : "";
  const size_t smallest = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 0;
  Rig rig;
  const auto row = [&](const char* set, const char* steps, size_t bytes, int streams, int chunks) {
    if ((!only.empty() && only != set) || bytes < smallest) return;
    std::printf("%s,%s,%zu,%d,%d,%.1f\n", set, steps, bytes, streams, chunks,
                rig.time(steps, bytes, streams, chunks));
    std::fflush(stdout);
  };
  // Drivers allocate at first use.
  rig.time("ucdk", kMiB, 4, 4);
  std::puts("set,steps,bytes,streams,chunks,microseconds");
  for (const size_t bytes : {4 * kKiB, 64 * kKiB, kMiB, 16 * kMiB, 128 * kMiB}) {
    for (const char* steps : {"u", "d", "c", "f", "k", "U", "D"}) {
      for (const int chunks : {1, 12}) row("fit", steps, bytes, 1, chunks);
    }
    for (const char* steps : {"u", "d", "ud", "ucd"}) {
      for (const int streams : {1, 2, 3, 4}) {
        if (streams > 1 || steps[1] != 0) row("fit", steps, bytes, streams, 12);
      }
    }
  }
  for (const size_t bytes : {300 * kKiB, 3 * kMiB, 10 * kMiB, 48 * kMiB}) {
    for (const char* steps : {"u", "d", "ud", "ucd"}) {
      for (const int streams : {1, 2, 3, 4}) row("held-out", steps, bytes, streams, 24);
    }
  }
}
