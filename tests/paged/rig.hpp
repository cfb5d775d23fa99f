// What the tests and the benchmark share.
#pragma once

#include <accord/offload.h>

#include <accord/paged.hpp>

namespace accord::paged::rig {

struct Stream {
  Stream() { offloadStreamCreate(&handle); }
  Stream(const Stream&) = delete;
  ~Stream() { offloadStreamDestroy(handle); }
  operator void*() const { return handle; }

  void* handle = nullptr;
};

/// Kernels over views of 32-bit words.
class Kernels {
 public:
  Kernels() {
    const char* sources[] = {kernel_source(), R"(
      uint word(ACCORD_IN(uint, x), ulong i) { return ACCORD_AT(x, i); }
      kernel void add(ACCORD_OUT(uint, x), uint value) {
        if (get_global_id(0) < ACCORD_SIZE(x)) ACCORD_AT(x, get_global_id(0)) += value;
      }
      kernel void reverse(ACCORD_IN(uint, x), ACCORD_OUT(uint, y)) {
        const ulong i = get_global_id(0);
        if (i < ACCORD_SIZE(y)) ACCORD_AT(y, i) = word(ACCORD_PASS(x), ACCORD_SIZE(x) - 1 - i);
      }
      kernel void count(ACCORD_IN(uint, x), uint value, global uint* total) {
        if (get_global_id(0) < ACCORD_SIZE(x) && ACCORD_AT(x, get_global_id(0)) == value) atomic_inc(total);
      })"};
    cl_context context = nullptr;
    OFFLOAD_CHECK(accord_opencl_context(&context, nullptr));
    program_.reset(clCreateProgramWithSource(context, 2, sources, nullptr, nullptr), clReleaseProgram);
    OFFLOAD_CHECK(clBuildProgram(program_.get(), 0, nullptr, "", nullptr, nullptr));
  }

  void add(void* stream, const DeviceView<cl_uint>& x, cl_uint value) const {
    const auto kernel = named("add");
    OFFLOAD_CHECK(clSetKernelArg(kernel.get(), x.bind(kernel.get(), 0), sizeof value, &value));
    launch(stream, kernel.get(), x.size());
  }

  void reverse(void* stream, const DeviceView<const cl_uint>& x, const DeviceView<cl_uint>& y) const {
    const auto kernel = named("reverse");
    y.bind(kernel.get(), x.bind(kernel.get(), 0));
    launch(stream, kernel.get(), y.size());
  }

  void count(void* stream, const DeviceView<const cl_uint>& x, cl_uint value, cl_mem total) const {
    const auto kernel = named("count");
    const cl_uint next = x.bind(kernel.get(), 0);
    OFFLOAD_CHECK(clSetKernelArg(kernel.get(), next, sizeof value, &value));
    OFFLOAD_CHECK(clSetKernelArg(kernel.get(), next + 1, sizeof(cl_mem), &total));
    launch(stream, kernel.get(), x.size());
  }

  std::shared_ptr<_cl_kernel> named(const char* name) const {
    return {clCreateKernel(program_.get(), name, nullptr), clReleaseKernel};
  }

 private:
  static void launch(void* stream, cl_kernel kernel, std::size_t count) {
    const std::size_t group = 64, items = (count / group + 1) * group;
    cl_command_queue queue = nullptr;
    OFFLOAD_CHECK(accord_opencl_queue(stream, &queue));
    OFFLOAD_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr));
  }

  std::shared_ptr<_cl_program> program_;
};

}  // namespace accord::paged::rig
