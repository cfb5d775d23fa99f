#include "runtime/backends.hpp"

#include <CL/cl_ext.h>

#include <algorithm>

#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

template <class T>
T device_property(cl_device_id id, cl_device_info what) {
  return property<T>("clGetDeviceInfo", clGetDeviceInfo, id, what);
}

/// The ICD suffix is the one short word that every driver gives for itself.
std::string driver_word(cl_platform_id platform) {
  char suffix[64] = "";
  if (clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof suffix - 1, suffix, nullptr) !=
      CL_SUCCESS) {
    return lower_case(
        property<std::string>("clGetPlatformInfo", clGetPlatformInfo, platform, CL_PLATFORM_NAME));
  }
  const std::string word = lower_case(suffix);
  return word == "nv" ? "nvidia" : word == "oclg" ? "oclgrind" : word;
}

DeviceInfo describe_device(cl_platform_id platform, cl_device_id id, const std::string& driver) {
  const std::string extensions = " " + device_property<std::string>(id, CL_DEVICE_EXTENSIONS) + " ";
  const auto has = [&](const std::string& name) {
    return extensions.find(" " + name + " ") != std::string::npos;
  };
  const auto type = device_property<cl_device_type>(id, CL_DEVICE_TYPE);
  DeviceInfo info;
  info.platform = platform;
  info.id = id;
  info.name = device_property<std::string>(id, CL_DEVICE_NAME);
  info.driver_version = device_property<std::string>(id, CL_DRIVER_VERSION);
  info.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;
  info.memory = device_property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_allocation = device_property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory = device_property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  info.max_group_size = device_property<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  info.compute_units = static_cast<int>(device_property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS));
  info.double_lanes = static_cast<int>(device_property<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE));
  info.has_doubles = has("cl_khr_fp64");
  info.has_long_atomics = has("cl_khr_int64_base_atomics");
  if (has("cl_nv_device_attribute_query")) {
    info.compute_capability =
        static_cast<int>(10 * device_property<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                         device_property<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  }
  info.self_reporting = driver == "nvidia";
  info.pins_any_pages = driver == "nvidia" || info.is_cpu;
  info.reloads_wider_kernels = driver == "pocl";
  return info;
}

std::vector<cl_platform_id> list_platforms() {
  cl_uint size = 0;
  const cl_int code = clGetPlatformIDs(0, nullptr, &size);
  if (code == CL_PLATFORM_NOT_FOUND_KHR) return {};
  check(code, "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(size);
  if (size > 0) check(clGetPlatformIDs(size, platforms.data(), nullptr), "clGetPlatformIDs");
  return platforms;
}

std::vector<cl_device_id> list_devices(cl_platform_id platform, cl_device_type type) {
  cl_uint size = 0;
  const cl_int code = clGetDeviceIDs(platform, type, 0, nullptr, &size);
  if (code == CL_DEVICE_NOT_FOUND) return {};
  check(code, "clGetDeviceIDs");
  std::vector<cl_device_id> devices(size);
  if (size > 0) check(clGetDeviceIDs(platform, type, size, devices.data(), nullptr), "clGetDeviceIDs");
  return devices;
}

/// A name that is also an identifier in C and Python, and differs from those of earlier backends.
std::string backend_name(const char* kind, std::string driver, const std::vector<Backend>& earlier) {
  std::erase_if(driver, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  const std::string stem = text("opencl_", kind, "_", driver);
  std::string name = stem;
  const auto taken = [&](const Backend& other) { return other.name == name; };
  for (int copy = 2; std::any_of(earlier.begin(), earlier.end(), taken); ++copy) name = text(stem, copy);
  return name;
}

std::vector<Backend> find_backends() {
  const std::pair<const char*, cl_device_type> kinds[] = {
      {"gpu", CL_DEVICE_TYPE_GPU}, {"accelerator", CL_DEVICE_TYPE_ACCELERATOR}, {"cpu", CL_DEVICE_TYPE_CPU}};
  const std::vector<cl_platform_id> platforms = list_platforms();
  std::vector<Backend> backends;
  std::vector<cl_device_id> seen;  // A simulator's device may claim to be of every kind.
  std::exception_ptr trouble;
  for (const auto& [kind, type] : kinds) {
    for (cl_platform_id platform : platforms) {
      try {
        const std::string driver = driver_word(platform);
        Backend backend{backend_name(kind, driver, backends), {}};
        for (cl_device_id id : list_devices(platform, type)) {
          if (std::find(seen.begin(), seen.end(), id) != seen.end()) continue;
          seen.push_back(id);
          backend.devices.push_back(describe_device(platform, id, driver));
        }
        if (!backend.devices.empty()) backends.push_back(std::move(backend));
      } catch (const Error& error) {
        // One broken driver must not take the others with it.
        say(text("cannot list the ", kind, " devices of an OpenCL driver: ", error.what()));
        trouble = std::current_exception();
      }
    }
  }
  if (backends.empty() && trouble) std::rethrow_exception(trouble);
  return backends;
}

bool device_opens(const DeviceInfo& device) {
  try {
    return open_context(device) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> probe_backends() {
  std::vector<std::string> names;
  for (const Backend& backend : installed_backends()) {
    if (std::any_of(backend.devices.begin(), backend.devices.end(), device_opens))
      names.push_back(backend.name);
  }
  return names;
}

}  // namespace

const std::vector<Backend>& installed_backends() {
  static const auto* const backends = new std::vector<Backend>(find_backends());
  return *backends;
}

const std::vector<std::string>& usable_backends() {
  static const auto* const names = new std::vector<std::string>(probe_backends());
  return *names;
}

const Backend* chosen_backend() {
  const std::string& wanted = settings().backend;
  for (const Backend& backend : installed_backends()) {
    if (wanted.empty() || backend.name == wanted) return &backend;
  }
  if (wanted.empty()) return nullptr;
  std::string list;
  for (const std::string& name : usable_backends()) list += (list.empty() ? "" : ", ") + name;
  throw Error(CL_INVALID_PLATFORM, text("ACCORD_BACKEND is \"", wanted,
                                        "\", but the backends here are: ", list.empty() ? "none" : list));
}

Owned<cl_context> open_context(const DeviceInfo& device) {
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(device.platform), 0};
  return create(text("opening ", device.name, " with clCreateContext").c_str(), clCreateContext, properties,
                1U, &device.id, nullptr, nullptr);
}

}  // namespace accord::impl
