#include "opencl/platform.hpp"

#include <fmt/format.h>

#include "host/control.hpp"
#include "opencl/annotations.hpp"
#include "opencl/answer.hpp"
#include "opencl/entry.hpp"
#include "opencl/loader.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

void platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity, void* target,
                   size_t* size) {
  if (platform != nullptr) Platform::from(platform);
  const Answer answer{capacity, target, size};
  const std::vector<std::string> extensions = {"cl_khr_icd", ACCORD_MOCK_EXTENSION,
                                               ACCORD_ANNOTATIONS_EXTENSION};
  const bool modern = machine().settings.device.version >= 300;
  if (name == CL_PLATFORM_PROFILE) return answer.text("FULL_PROFILE");
  if (name == CL_PLATFORM_VERSION) return answer.text(version_text());
  if (name == CL_PLATFORM_NAME) return answer.text("Accord Mock");
  if (name == CL_PLATFORM_VENDOR) return answer.text("Accord");
  if (name == CL_PLATFORM_EXTENSIONS) return answer.text(support::join(extensions, " "));
  if (name == CL_PLATFORM_ICD_SUFFIX_KHR) return answer.text("MOCK");
  if (modern && name == CL_PLATFORM_HOST_TIMER_RESOLUTION) return answer.value<cl_ulong>(0);
  if (modern && name == CL_PLATFORM_NUMERIC_VERSION)
    return answer.value<cl_version>(CL_MAKE_VERSION(3, 0, 0));
  if (modern && name == CL_PLATFORM_EXTENSIONS_WITH_VERSION) {
    return answer.list(with_versions(extensions, CL_MAKE_VERSION(1, 0, 0)));
  }
  Answer::unknown();
}

void device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* target,
                cl_uint* count) {
  if (platform != nullptr) Platform::from(platform);
  require(target != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE, "no space for an answer");
  if (count != nullptr) *count = 0;
  const Devices devices = devices_of_type(type);
  for (size_t i = 0; target != nullptr && i < capacity && i < devices.size(); ++i) {
    target[i] = devices[i]->handle();
  }
  if (count != nullptr) *count = static_cast<cl_uint>(devices.size());
}

// The loader's own two calls are neither counted nor failed: they are not the program's.
cl_int CL_API_CALL loader_platform_ids(cl_uint capacity, cl_platform_id* target, cl_uint* count) {
  if (target != nullptr ? capacity == 0 : count == nullptr) return CL_INVALID_VALUE;
  const EntryLock lock("clGetPlatformIDs");
  remember_discovery(__builtin_return_address(0));
  if (target != nullptr) *target = the_platform().handle();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int CL_API_CALL loader_platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                        void* target, size_t* size) {
  const EntryLock lock("clGetPlatformInfo");
  try {
    platform_info(platform, name, capacity, target, size);
    return CL_SUCCESS;
  } catch (...) {
    return refusal_code();
  }
}

void* CL_API_CALL extension_address(const char* name) {
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(loader_platform_ids);
  if (wanted == ACCORD_MOCK_ENTRY) return reinterpret_cast<void*>(control_table);
  if (wanted == ACCORD_ANNOTATIONS_ENTRY) return reinterpret_cast<void*>(opencl_annotations);
  return nullptr;
}

void* address_for_loader(const char* name) {
  const bool info = name != nullptr && std::string_view(name) == "clGetPlatformInfo";
  return info ? reinterpret_cast<void*>(loader_platform_info) : extension_address(name);
}

void unload_compiler() {}
void unload_platform_compiler(cl_platform_id platform) { Platform::from(platform); }

}  // namespace

Platform& the_platform() {
  static Platform& platform = Platform::from(std::make_shared<Platform>()->publish());
  return platform;
}

Devices devices_of_type(cl_device_type type) {
  static const Devices& all = *[] {
    auto* made = new Devices;
    for (int i = 0; i < machine().settings.device.count; ++i) {
      made->push_back(&Device::from(std::make_shared<Device>(i)->publish()));
    }
    return made;
  }();
  constexpr cl_device_type kKnown = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                    CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~kKnown) == 0), CL_INVALID_DEVICE_TYPE,
          "not a device type");
  require(!all.empty() && (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0, CL_DEVICE_NOT_FOUND,
          "the profile has no such device");
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? all : Devices{all.front()};
}

std::vector<cl_device_id> handles_of(const Devices& devices) {
  std::vector<cl_device_id> handles;
  for (const Device* device : devices) handles.push_back(device->handle());
  return handles;
}

std::string version_text() {
  return fmt::format("OpenCL {} Accord " ACCORD_VERSION,
                     machine().settings.device.version >= 300 ? "3.0" : "1.2");
}

std::vector<cl_name_version> with_versions(const std::vector<std::string>& names, cl_version version) {
  std::vector<cl_name_version> list(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    list[i].version = version;
    names[i].copy(list[i].name, sizeof list[i].name - 1);
  }
  return list;
}

void bind_platform_calls(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = loader_platform_ids;
  table.clGetExtensionFunctionAddress = extension_address;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
    return extension_address(name);
  };
  ACCORD_BIND(table, clGetPlatformInfo, platform_info);
  ACCORD_BIND(table, clGetDeviceIDs, device_ids);
  ACCORD_BIND(table, clUnloadCompiler, unload_compiler);
  ACCORD_BIND(table, clUnloadPlatformCompiler, unload_platform_compiler);
}

}  // namespace accord::mock

// The only export. Other cl* names would be bound to the loader's functions of the same name.
extern "C" __attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(const char* name) {
  return accord::mock::address_for_loader(name);
}
