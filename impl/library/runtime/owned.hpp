// Ownership of OpenCL objects, and typed access to their properties.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

#include "runtime/error.hpp"

namespace accord::impl {

struct Release {
  void operator()(cl_context object) const { clReleaseContext(object); }
  void operator()(cl_command_queue object) const { clReleaseCommandQueue(object); }
  void operator()(cl_mem object) const { clReleaseMemObject(object); }
  void operator()(cl_event object) const { clReleaseEvent(object); }
  void operator()(cl_program object) const { clReleaseProgram(object); }
  void operator()(cl_kernel object) const { clReleaseKernel(object); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

using SharedEvent = std::shared_ptr<std::remove_pointer_t<cl_event>>;

/// Calls a clCreate function, whose last parameter receives the error code.
template <class Create, class... Arguments>
auto create(const char* action, Create function, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  auto handle = function(arguments..., &code);
  check(code, action);
  return Owned<decltype(handle)>(handle);
}

/// Calls a clGet...Info function for a value of fixed size or for a string.
template <class T, class Query, class... Arguments>
T property(const char* action, Query query, Arguments... arguments) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    size_t size = 0;
    check(query(arguments..., 0, nullptr, &size), action);
    value.resize(size + 1);
    check(query(arguments..., size + 1, value.data(), nullptr), action);
    value.resize(value.find('\0'));
  } else {
    check(query(arguments..., sizeof value, &value, nullptr), action);
  }
  return value;
}

}  // namespace accord::impl
