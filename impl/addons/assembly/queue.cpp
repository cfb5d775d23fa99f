#include "queue.hpp"

#include <accord/accord.h>

#include <algorithm>

namespace accord::assembly {

using impl::device_property;
using impl::property;

Queue::Queue(const accord_matrix_options_t& options) {
  cl_command_queue queue = options.queue;
  if ((queue == nullptr) == (options.stream == nullptr)) {
    throw Error("the options need exactly one of a stream and a queue");
  }
  if (queue == nullptr) {
    const int code = accord_opencl_queue(options.stream, &queue);
    if (code != 0) throw Error(code, accord_error_message());
  }
  check(clRetainCommandQueue(queue), "clRetainCommandQueue");
  queue_ = queue;
  const char* const query = "a query of the queue";
  context_ = property<cl_context>(queue_, CL_QUEUE_CONTEXT, query);
  device_ = property<cl_device_id>(queue_, CL_QUEUE_DEVICE, query);
  if (options.context != nullptr && options.context != context_) {
    throw Error(CL_INVALID_CONTEXT, "the queue belongs to another context than the one given");
  }
  if ((property<cl_command_queue_properties>(queue_, CL_QUEUE_PROPERTIES, query) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw Error(CL_INVALID_COMMAND_QUEUE,
                "the queue runs out of order, and an assembly needs an in-order one");
  }
  extensions_ = device_property<std::string>(device_, CL_DEVICE_EXTENSIONS);
}

bool Queue::adds_in_one_instruction() const {
  return has_extension("cl_nv_device_attribute_query") &&
         device_property<cl_uint>(device_, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 6;
}

size_t Queue::local_memory() const { return device_property<cl_ulong>(device_, CL_DEVICE_LOCAL_MEM_SIZE); }

size_t Queue::largest_group() const {
  return device_property<size_t>(device_, CL_DEVICE_MAX_WORK_GROUP_SIZE);
}

size_t Queue::work_group_size(cl_kernel kernel) const {
  size_t demanded[3] = {};
  size_t most = 0;
  check(clGetKernelWorkGroupInfo(kernel, device_.get(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof demanded,
                                 demanded, nullptr),
        "clGetKernelWorkGroupInfo");
  check(
      clGetKernelWorkGroupInfo(kernel, device_.get(), CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, nullptr),
      "clGetKernelWorkGroupInfo");
  return demanded[0] != 0 ? demanded[0] : std::min<size_t>(most, 128);
}

cl::Buffer Queue::buffer(cl_mem_flags access, size_t bytes, const void* content) const {
  // OpenCL has no empty buffers, but a rank may well own no part of a mesh.
  static const cl_ulong kNothing = 0;
  if (bytes == 0) return buffer(access, sizeof kNothing, &kNothing);
  return impl::create<cl::Buffer>(text("allocating ", bytes, " bytes on the device").c_str(), clCreateBuffer,
                                  context_, access | (content != nullptr ? CL_MEM_COPY_HOST_PTR : 0), bytes,
                                  const_cast<void*>(content));
}

void Queue::fill(cl_mem buffer, cl_int value, size_t bytes) const {
  // Some drivers fail from 2 GiB up, and a wide pattern is faster.
  constexpr size_t kPiece = size_t{1} << 30;
  const cl_int pattern[2] = {value, value};
  const size_t width = bytes % sizeof pattern == 0 ? sizeof pattern : sizeof value;
  for (size_t at = 0; at < bytes; at += kPiece) {
    check(clEnqueueFillBuffer(get(), buffer, pattern, width, at, std::min(kPiece, bytes - at), 0, nullptr,
                              nullptr),
          "clEnqueueFillBuffer");
  }
}

void Queue::read(cl_mem buffer, void* target, size_t bytes) const {
  const cl_int code =
      bytes == 0 ? CL_SUCCESS
                 : clEnqueueReadBuffer(get(), buffer, CL_TRUE, 0, bytes, target, 0, nullptr, nullptr);
  const cl_int finished = clFinish(get());
  check(code != CL_SUCCESS ? code : finished, "the work on the queue");
}

}  // namespace accord::assembly
