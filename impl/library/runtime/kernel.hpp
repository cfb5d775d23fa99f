// Compiled kernels, and the table in which a context keeps them.
#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>

#include "runtime/backends.hpp"
#include "runtime/launch_gate.hpp"
#include "runtime/owned.hpp"

namespace accord::impl {

struct Recipe {
  const char* name;  ///< Of the kernel function.
  std::string source;
  std::string options;
};

/// A kernel argument that asks for local memory.
struct LocalBytes {
  size_t size;
};

class Kernel {
 public:
  /// From the disk cache if it can, and else from source.
  Kernel(cl_context context, const DeviceInfo& device, const Recipe& recipe);

  size_t max_group_size() const { return max_group_size_; }

  template <class... Arguments>
  cl_int enqueue(cl_command_queue queue, cl_event* event, size_t groups, size_t group_size,
                 const Arguments&... arguments) {
    const std::lock_guard lock(mutex_);  // Arguments are state of the kernel, which all threads share.
    cl_uint index = 0;
    (check(set_argument(index++, arguments), "clSetKernelArg"), ...);
    return launch(queue, event, groups * group_size, group_size);
  }

 private:
  using Value = std::array<char, 32>;

  cl_int launch(cl_command_queue queue, cl_event* event, size_t items, size_t group_size);

  template <class T>
  cl_int set_argument(cl_uint index, const T& value) {
    static_assert(sizeof(T) <= sizeof(Value));
    Value bytes{};
    std::memcpy(bytes.data(), &value, sizeof(T));
    std::optional<Value>& known = values_.at(index);
    if (known == bytes) return CL_SUCCESS;
    const cl_int code = clSetKernelArg(kernel_.get(), index, sizeof(T), &value);
    known = code == CL_SUCCESS ? std::optional(bytes) : std::nullopt;
    return code;
  }
  // Always set: a new buffer may have the handle of one that was released.
  cl_int set_argument(cl_uint index, cl_mem buffer) {
    return clSetKernelArg(kernel_.get(), index, sizeof(cl_mem), &buffer);
  }
  cl_int set_argument(cl_uint index, const LocalBytes& local) {
    return clSetKernelArg(kernel_.get(), index, local.size, nullptr);
  }

  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_;
  size_t max_group_size_ = 0;
  std::mutex mutex_;
  std::optional<LaunchGate> gate_;
  std::array<std::optional<Value>, 12> values_;  ///< As last set, since most stay from launch to launch.
};

/// The place of one kernel, built or not.
class KernelSlot {
 public:
  KernelSlot(cl_context context, const DeviceInfo& device) : context_(context), device_(device) {}

  /// Null until built.
  Kernel* ready() const { return ready_; }

  /// Builds it if need be. Threads that want the same kernel wait for one build, and others do not wait.
  template <class MakeRecipe>
  Kernel& require(const MakeRecipe& make_recipe) {
    if (Kernel* kernel = ready_) return *kernel;
    const std::lock_guard lock(building_);
    if (!kernel_) kernel_ = std::make_unique<Kernel>(context_, device_, make_recipe());
    return *(ready_ = kernel_.get());
  }

  /// For callers that have another kernel to use meanwhile, or instead.
  std::atomic<double> demand = 0;
  std::atomic<bool> ordered = false;
  std::atomic<bool> abandoned = false;

 private:
  cl_context context_;
  const DeviceInfo& device_;
  std::mutex building_;
  std::unique_ptr<Kernel> kernel_;
  std::atomic<Kernel*> ready_ = nullptr;
};

/// A kernel function's name, which must be one object in the program, and the numbers that set a build of it
/// apart. Looking one up costs no string handling, which would show in the time of a small launch.
using KernelKey = std::pair<const char*, std::array<int, 8>>;

class KernelTable {
 public:
  KernelTable(cl_context context, const DeviceInfo& device) : context_(context), device_(device) {}

  /// Lasts as long as the table.
  KernelSlot& slot(const KernelKey& key);

 private:
  cl_context context_;
  const DeviceInfo& device_;
  std::shared_mutex mutex_;
  std::map<KernelKey, KernelSlot> slots_;
};

}  // namespace accord::impl
