// Khronos's C++ bindings, which own OpenCL objects, and checked ways to make and query those.
// Move such objects: a copy calls the driver to retain one, and cannot say that this failed.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
// A program that links libaccord.a may use the bindings too, with exceptions or for another version. In one
// namespace the linker would keep only one of each inline function.
#define cl accord_cl
#include <CL/opencl.hpp>
#undef cl

#include <memory>

#include "common/error.hpp"

namespace accord {
namespace cl = ::accord_cl;
}

namespace accord::impl {

using SharedEvent = std::shared_ptr<const cl::Event>;

/// Calls a clCreate function, whose last parameter receives the error code.
template <class Object, class Create, class... Arguments>
Object create(const char* action, Create function, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  Object object(function(arguments..., &code));
  check(code, action);
  return object;
}

template <class T, class Object>
T property(const Object& object, cl_uint name, const char* action) {
  T value{};
  check(object.getInfo(name, &value), action);
  return value;
}

template <class T>
T device_property(const cl::Device& device, cl_device_info name) {
  return property<T>(device, name, "clGetDeviceInfo");
}

inline cl_int event_status(const cl::Event& event) {
  return property<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS, "clGetEventInfo");
}

/// Whether a list such as CL_DEVICE_EXTENSIONS has the name.
inline bool lists_extension(const std::string& extensions, const std::string& name) {
  return (" " + extensions + " ").find(" " + name + " ") != std::string::npos;
}

}  // namespace accord::impl
