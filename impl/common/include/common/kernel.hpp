// A compiled kernel that all threads share.
#pragma once

#include <array>
#include <cstring>
#include <mutex>
#include <optional>

#include "common/launch_gate.hpp"

namespace accord::impl {

class Kernel {
 public:
  /// `gated` says that the driver needs a LaunchGate.
  Kernel(cl::Program program, const char* name, const cl::Device& device, bool gated)
      : program_(std::move(program)),
        kernel_(create<cl::Kernel>("clCreateKernel", clCreateKernel, program_.get(), name)) {
    check(kernel_.getWorkGroupInfo(device, CL_KERNEL_WORK_GROUP_SIZE, &max_group_size_),
          "clGetKernelWorkGroupInfo");
    if (gated) gate_.emplace();
  }

  cl_kernel handle() const { return kernel_.get(); }
  size_t max_group_size() const { return max_group_size_; }

  /// Takes the arguments that set_argument does, and returns the driver's code for the launch.
  template <class... Arguments>
  cl_int enqueue(cl_command_queue queue, cl_event* event, const WorkSize& size,
                 const Arguments&... arguments) {
    const std::lock_guard lock(mutex_);  // Arguments are state of the kernel.
    values_.resize(sizeof...(arguments));
    [[maybe_unused]] cl_uint index = 0;
    (check(set_if_changed(index++, arguments), "clSetKernelArg"), ...);
    return gate_ ? gate_->enqueue(queue, handle(), size, event)
                 : enqueue_kernel(queue, handle(), size, {}, event);
  }

 private:
  using Value = std::array<char, sizeof(cl_ulong4)>;

  template <class T>
  cl_int set_if_changed(cl_uint index, const T& value) {
    // A buffer is always set: a new one may have the handle of one that was released.
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle
    if constexpr (std::is_pointer_v<T> || std::is_same_v<T, cl::Buffer> || sizeof(T) > sizeof(Value)) {
      return set_argument(handle(), index, value);
    } else {
      Value bytes{};
      std::memcpy(bytes.data(), &value, sizeof(T));
      std::optional<Value>& known = values_[index];
      if (known && std::memcmp(known->data(), bytes.data(), sizeof(T)) == 0) return CL_SUCCESS;
      const cl_int code = set_argument(handle(), index, value);
      known = code == CL_SUCCESS ? std::optional(bytes) : std::nullopt;
      return code;
    }
  }

  cl::Program program_;
  cl::Kernel kernel_;
  size_t max_group_size_ = 0;
  std::mutex mutex_;
  std::optional<LaunchGate> gate_;
  std::vector<std::optional<Value>> values_;  ///< As last set, since most stay from launch to launch.
};

}  // namespace accord::impl
