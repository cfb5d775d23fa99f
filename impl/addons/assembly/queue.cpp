#include "queue.hpp"

#include <CL/cl_ext.h>
#include <accord/accord.h>
#include <accord/offload.h>

#include <algorithm>

namespace accord::assembly {
namespace {

template <class T, class Get, class Handle>
T property(Get get, Handle handle, cl_uint name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some properties are handles
  check(get(handle, name, sizeof(T), &value, nullptr), "a query of the queue or its device");
  return value;
}

}  // namespace

void check(cl_int code, const char* action) {
  if (code != CL_SUCCESS) throw Error(text(action, " failed with ", offloadGetErrorName(code)), code);
}

Queue::Queue(const accord_matrix_options_t& options) {
  cl_command_queue queue = options.queue;
  if ((queue == nullptr) == (options.stream == nullptr)) {
    throw Error("the options need exactly one of a stream and a queue");
  }
  if (queue == nullptr) {
    const int code = accord_opencl_queue(options.stream, &queue);
    if (code != 0) throw Error(accord_error_message(), code);
  }
  context_ = property<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  device_ = property<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  if (options.context != nullptr && options.context != context_) {
    throw Error("the queue belongs to another context than the one given", CL_INVALID_CONTEXT);
  }
  if ((property<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw Error("the queue runs out of order, and an assembly needs an in-order one",
                CL_INVALID_COMMAND_QUEUE);
  }
  size_t size = 0;
  check(clGetDeviceInfo(device_, CL_DEVICE_EXTENSIONS, 0, nullptr, &size), "clGetDeviceInfo");
  std::string names(size, 0);
  check(clGetDeviceInfo(device_, CL_DEVICE_EXTENSIONS, size, names.data(), nullptr), "clGetDeviceInfo");
  extensions_ = text(" ", names.substr(0, names.find('\0')), " ");
  check(clRetainCommandQueue(queue), "clRetainCommandQueue");
  queue_.reset(queue);
}

bool Queue::has_extension(const char* name) const {
  return extensions_.find(text(" ", name, " ")) != std::string::npos;
}

bool Queue::adds_in_one_instruction() const {
  return has_extension("cl_nv_device_attribute_query") &&
         property<cl_uint>(clGetDeviceInfo, device_, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 6;
}

size_t Queue::local_memory() const {
  return property<cl_ulong>(clGetDeviceInfo, device_, CL_DEVICE_LOCAL_MEM_SIZE);
}

size_t Queue::largest_group() const {
  return property<size_t>(clGetDeviceInfo, device_, CL_DEVICE_MAX_WORK_GROUP_SIZE);
}

size_t Queue::work_group_size(cl_kernel kernel) const {
  size_t demanded[3] = {};
  size_t most = 0;
  check(clGetKernelWorkGroupInfo(kernel, device_, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof demanded,
                                 demanded, nullptr),
        "clGetKernelWorkGroupInfo");
  check(clGetKernelWorkGroupInfo(kernel, device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, nullptr),
        "clGetKernelWorkGroupInfo");
  return demanded[0] != 0 ? demanded[0] : std::min<size_t>(most, 128);
}

Buffer Queue::buffer(cl_mem_flags access, size_t bytes, const void* content) const {
  // OpenCL has no empty buffers, but a rank may well own no part of a mesh.
  static const cl_ulong nothing = 0;
  if (bytes == 0) return buffer(access, sizeof nothing, &nothing);
  cl_int code = CL_SUCCESS;
  Buffer made(clCreateBuffer(context_, access | (content != nullptr ? CL_MEM_COPY_HOST_PTR : 0), bytes,
                             const_cast<void*>(content), &code));
  check(code, text("allocating ", bytes, " bytes on the device").c_str());
  return made;
}

void Queue::fill(cl_mem buffer, cl_int value, size_t bytes) const {
  // Some drivers fail from 2 GiB up, and a wide pattern is faster.
  constexpr size_t piece = size_t{1} << 30;
  const cl_int pattern[2] = {value, value};
  const size_t width = bytes % sizeof pattern == 0 ? sizeof pattern : sizeof value;
  for (size_t at = 0; at < bytes; at += piece) {
    check(clEnqueueFillBuffer(get(), buffer, pattern, width, at, std::min(piece, bytes - at), 0, nullptr,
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
