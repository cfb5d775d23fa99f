// Setting a kernel's arguments and launching it, for kernels that the caller owns as well as our own.
#pragma once

#include <span>
#include <type_traits>

#include "common/opencl.hpp"

namespace accord::impl {

/// The work-items of a launch and of each of its groups, in one to three dimensions.
struct WorkSize {
  cl::NDRange items;
  cl::NDRange group;  ///< Empty to let the driver choose.

  static WorkSize of_groups(size_t groups, size_t group_size) { return {groups * group_size, group_size}; }
  /// Whole groups that hold at least so many items.
  static WorkSize covering(cl::NDRange items, const cl::NDRange& group) {
    for (size_t i = 0; i < group.dimensions(); ++i) {
      items.get()[i] = (items.get()[i] + group.get()[i] - 1) / group.get()[i] * group.get()[i];
    }
    return {items, group};
  }
};

/// A plain value, a buffer or its handle, or cl::Local(bytes).
template <class T>
cl_int set_argument(cl_kernel kernel, cl_uint index, const T& value) {
  if constexpr (std::is_same_v<T, cl::LocalSpaceArg>) {
    return clSetKernelArg(kernel, index, value.size_, nullptr);
  } else if constexpr (std::is_same_v<T, cl::Buffer>) {
    return set_argument(kernel, index, value.get());
  } else {
    static_assert(std::is_trivially_copyable_v<T>);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle
    return clSetKernelArg(kernel, index, sizeof(T), &value);
  }
}

/// Sets the arguments from index `first` on. Stops at a failure, and returns its code.
template <class... Arguments>
cl_int set_arguments(cl_kernel kernel, cl_uint first, const Arguments&... arguments) {
  cl_int code = CL_SUCCESS;
  ((code = code == CL_SUCCESS ? set_argument(kernel, first++, arguments) : code), ...);
  return code;
}

inline cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, const WorkSize& size,
                             std::span<const cl_event> waits = {}, cl_event* event = nullptr) {
  return clEnqueueNDRangeKernel(queue, kernel, static_cast<cl_uint>(size.items.dimensions()), nullptr,
                                size.items.get(), size.group.dimensions() > 0 ? size.group.get() : nullptr,
                                static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(),
                                event);
}

}  // namespace accord::impl
