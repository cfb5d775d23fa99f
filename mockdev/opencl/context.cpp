#include "opencl/context.hpp"

#include <algorithm>
#include <set>

#include "opencl/answer.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

using ContextNotify = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

std::vector<cl_context_properties> context_properties(const cl_context_properties* list) {
  if (list == nullptr) return {};
  std::set<cl_context_properties> seen;
  const cl_context_properties* at = list;
  for (; *at != 0; at += 2) {
    require(seen.insert(*at).second, CL_INVALID_PROPERTY, "a property is given twice");
    if (*at == CL_CONTEXT_PLATFORM) {
      Platform::from(reinterpret_cast<cl_platform_id>(at[1]));
    } else {
      require(*at == CL_CONTEXT_INTEROP_USER_SYNC && (at[1] == CL_TRUE || at[1] == CL_FALSE),
              CL_INVALID_PROPERTY, "not a context property");
    }
  }
  return {list, at + 1};
}

cl_context make_context(std::vector<cl_context_properties> properties, const Devices& devices,
                        ContextNotify notify, void* data) {
  require(notify != nullptr || data == nullptr, CL_INVALID_VALUE, "user data without a callback");
  for (const Device* device : devices) {
    require(!machine().simulator.lost(device->index), CL_DEVICE_NOT_AVAILABLE, "the device is lost");
  }
  const auto context = std::make_shared<Context>(devices);
  context->properties = std::move(properties);
  return context->publish();
}

cl_context create_context(const cl_context_properties* list, cl_uint count, const cl_device_id* handles,
                          ContextNotify notify, void* data, cl_int*) {
  std::vector<cl_context_properties> properties = context_properties(list);
  require(count > 0 && handles != nullptr, CL_INVALID_VALUE, "no devices");
  Devices devices;
  for (cl_uint i = 0; i < count; ++i) {
    Device* device = &Device::from(handles[i]);
    if (std::find(devices.begin(), devices.end(), device) == devices.end()) devices.push_back(device);
  }
  return make_context(std::move(properties), devices, notify, data);
}

cl_context create_context_from_type(const cl_context_properties* list, cl_device_type type,
                                    ContextNotify notify, void* data, cl_int*) {
  std::vector<cl_context_properties> properties = context_properties(list);
  return make_context(std::move(properties), devices_of_type(type), notify, data);
}

void context_info(cl_context handle, cl_context_info name, size_t capacity, void* target, size_t* size) {
  const Context& context = Context::from(handle);
  const Answer answer{capacity, target, size};
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return answer.value<cl_uint>(context.references());
    case CL_CONTEXT_NUM_DEVICES:
      return answer.value<cl_uint>(context.devices.size());
    case CL_CONTEXT_DEVICES:
      return answer.list(handles_of(context.devices));
    case CL_CONTEXT_PROPERTIES:
      return answer.list(context.properties);
    default:
      Answer::unknown();
  }
}

void on_context_end(cl_context handle, void(CL_CALLBACK* notify)(cl_context, void*), void* data) {
  Context& context = Context::from(handle);
  require(notify != nullptr, CL_INVALID_VALUE, "no callback");
  context.destructor_callbacks.add([=] { notify(handle, data); });
}

}  // namespace

DestructorCallbacks::~DestructorCallbacks() {
  if (callbacks_.empty()) return;
  Machine& m = machine();
  m.callbacks_expected -= expected_ ? 1 : 0;
  m.due_callbacks.insert(m.due_callbacks.end(), callbacks_.rbegin(), callbacks_.rend());
}

void DestructorCallbacks::expect() {
  if (callbacks_.empty() || expected_) return;
  expected_ = true;
  machine().expect_callback();
}

Device& one_of(const Devices& devices, cl_device_id device) {
  Device& found = Device::from(device);
  require(std::find(devices.begin(), devices.end(), &found) != devices.end(), CL_INVALID_DEVICE,
          "the object does not have this device");
  return found;
}

Device& Context::member(cl_device_id device) const { return one_of(devices, device); }

void Context::require_present() const {
  for (const Device* device : devices) device->require_present();
}

void bind_context_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clCreateContext, create_context);
  ACCORD_BIND(table, clCreateContextFromType, create_context_from_type);
  ACCORD_BIND(table, clRetainContext, Context::retain_call);
  ACCORD_BIND(table, clReleaseContext, Context::release_call);
  ACCORD_BIND(table, clGetContextInfo, context_info);
  ACCORD_BIND(table, clSetContextDestructorCallback, on_context_end);
}

}  // namespace accord::mock
