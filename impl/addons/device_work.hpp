// A stream, arrays and kernels on libaccord's active device, for the libraries that serve CP2K's blocking
// calls.
#pragma once

#include <accord/accord.h>
#include <accord/offload.h>
#include <accord/opencl.h>

#include <map>
#include <span>

#include "common/kernel.hpp"

namespace accord::impl {

/// Throws with libaccord's message unless one of its calls succeeded.
inline void check_library(int status) {
  if (status < 0) throw Error(status, accord_error_message());
}

/// Runs an entry point that has no result. One runs at a time, so that no kernel runs on two queues at once,
/// which PoCL may not survive.
template <class Body>
void or_abort(const char* function, const Body& body) {
  static std::mutex mutex;
  try {
    const std::lock_guard lock(mutex);
    body();
  } catch (const std::exception& error) {
    accord_abort(function, error.what());
  }
}

/// What a kernel needs of a device pointer to doubles.
struct DeviceDoubles {
  cl_mem buffer = nullptr;
  cl_ulong start = 0;

  explicit DeviceDoubles(const void* pointer) {
    size_t offset = 0;
    check_library(accord_opencl_buffer(pointer, &buffer, &offset));
    start = offset / sizeof(double);
  }
};

/// Device memory that only grows, and loses its contents when it does.
class DeviceArray {
 public:
  /// Never null, so that a kernel can take an empty array.
  void* reserve(size_t bytes) {
    if (memory_ && bytes <= capacity_) return memory_.get();
    memory_.reset();
    void* memory = nullptr;
    offloadMalloc(&memory, capacity_ = std::max(bytes, sizeof(double)));
    memory_.reset(memory);
    const DeviceDoubles place(memory);
    if (place.start != 0) throw Error("an allocation does not begin its buffer");
    buffer_ = place.buffer;
    return memory;
  }

  void* pointer() const { return memory_.get(); }
  cl_mem buffer() const { return buffer_; }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, offloadFree};
  size_t capacity_ = 0;
  cl_mem buffer_ = nullptr;
};

/// The same for pinned memory. It must not be in use when it grows.
class PinnedArray {
 public:
  void* reserve(size_t bytes) {
    if (bytes > capacity_) {
      void* memory = nullptr;
      offloadMallocHost(&memory, capacity_ = bytes);
      memory_.reset(memory);
    }
    return memory_.get();
  }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, offloadFreeHost};
  size_t capacity_ = 0;
};

using OwnedEvent = std::unique_ptr<void, void (*)(void*)>;

inline OwnedEvent new_event() {
  offloadEvent_t event = nullptr;
  offloadEventCreate(&event);
  return {event, offloadEventDestroy};
}

/// A stream for copies that run beside the kernels of a main stream.
class SideStream {
 public:
  explicit SideStream(offloadStream_t main) : main_(main) { offloadStreamCreate(&stream_); }
  ~SideStream() { offloadStreamDestroy(stream_); }
  SideStream(const SideStream&) = delete;
  SideStream& operator=(const SideStream&) = delete;

  offloadStream_t stream() const { return stream_; }
  /// These order what each stream has so far before the other's later work.
  void follow_main() { order(main_, stream_); }
  void precede_main() { order(stream_, main_); }

 private:
  void order(offloadStream_t first, offloadStream_t then) {
    offloadEventRecord(event_.get(), first);
    offloadStreamWaitEvent(then, event_.get());
  }

  offloadStream_t main_, stream_ = nullptr;
  OwnedEvent event_ = new_event();
};

class DeviceWork {
 public:
  DeviceWork() {
    cl_device_id device = nullptr;
    check_library(accord_opencl_context(&context_, &device));
    device_ = cl::Device(device);
    if (!lists_extension(property<std::string>(CL_DEVICE_EXTENSIONS), "cl_khr_fp64")) {
      throw Error(CL_INVALID_DEVICE, "the device has no double precision");
    }
    offloadStreamCreate(&stream_);
    check_library(accord_opencl_queue(stream_, &queue_));
  }
  ~DeviceWork() { offloadStreamDestroy(stream_); }
  DeviceWork(const DeviceWork&) = delete;
  DeviceWork& operator=(const DeviceWork&) = delete;

  offloadStream_t stream() const { return stream_; }

  bool is_on_active_device() const {
    cl_context active = nullptr;
    check_library(accord_opencl_context(&active, nullptr));
    return active == context_;
  }

  template <class T>
  T property(cl_device_info name) const {
    return device_property<T>(device_, name);
  }

  /// It blocks, which spares a copy of the values.
  template <class T>
  void upload(DeviceArray& array, const std::vector<T>& values) {
    // A kernel is never handed memory that nothing wrote.
    if (values.empty()) return upload(array, std::vector<T>(1));
    array.reserve(values.size() * sizeof(T));
    check(clEnqueueWriteBuffer(queue_, array.buffer(), CL_TRUE, 0, values.size() * sizeof(T), values.data(),
                               0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }

  /// The name and the options identify a kernel. Its source is asked for only at the first use.
  template <class MakeSource>
  Kernel& kernel(const char* name, const std::string& options, const MakeSource& make_source) {
    std::unique_ptr<Kernel>& known = kernels_[{name, options}];
    if (!known) {
      cl_program program = nullptr;
      check_library(accord_opencl_program(make_source().c_str(), options.c_str(), &program));
      check(clRetainProgram(program), "clRetainProgram");
      known = std::make_unique<Kernel>(cl::Program(program), name, device_, false);
    }
    return *known;
  }

  template <class... Arguments>
  void launch(Kernel& kernel, const WorkSize& size, const Arguments&... arguments) {
    check(kernel.enqueue(queue_, nullptr, size, arguments...), "clEnqueueNDRangeKernel");
  }

 private:
  cl_context context_ = nullptr;
  cl::Device device_;
  offloadStream_t stream_ = nullptr;
  cl_command_queue queue_ = nullptr;
  std::map<std::pair<std::string, std::string>, std::unique_ptr<Kernel>> kernels_;
};

}  // namespace accord::impl
