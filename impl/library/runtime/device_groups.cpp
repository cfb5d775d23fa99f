#include "runtime/device_groups.hpp"

#include <algorithm>

#include "common/printable.hpp"
#include "runtime/messages.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

/// The ICD suffix is the one short word that every driver gives for itself.
std::string driver_word(cl_platform_id platform) {
  const cl::Platform driver(platform);
  std::string suffix;
  if (driver.getInfo(CL_PLATFORM_ICD_SUFFIX_KHR, &suffix) != CL_SUCCESS) {
    return lower_case(property<std::string>(driver, CL_PLATFORM_NAME, "clGetPlatformInfo"));
  }
  const std::string word = lower_case(suffix);
  return word == "nv" ? "nvidia" : word == "oclg" ? "oclgrind" : word;
}

DeviceInfo describe_device(cl_platform_id platform, cl_device_id id, const std::string& driver) {
  DeviceInfo info;
  info.platform = platform;
  info.device = id;
  info.driver = driver;
  const cl::Device& device = info.device;
  const auto type = device_property<cl_device_type>(device, CL_DEVICE_TYPE);
  info.extensions = device_property<std::string>(device, CL_DEVICE_EXTENSIONS);
  info.name = printable(device_property<std::string>(device, CL_DEVICE_NAME));
  info.driver_version = device_property<std::string>(device, CL_DRIVER_VERSION);
  info.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;
  info.memory = device_property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_allocation = device_property<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory = device_property<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  info.max_group_size = device_property<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  info.compute_units = static_cast<int>(device_property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  info.double_lanes =
      static_cast<int>(device_property<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE));
  info.has_doubles = info.has_extension("cl_khr_fp64");
  info.has_long_atomics = info.has_extension("cl_khr_int64_base_atomics");
  if (info.has_extension("cl_nv_device_attribute_query")) {
    info.compute_capability =
        static_cast<int>(10 * device_property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                         device_property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  }
  info.habits = habits_of(settings().habits.empty() ? driver : settings().habits);
  if (info.has_extension("cl_khr_priority_hints") && info.has_extension("cl_khr_create_command_queue")) {
    info.create_queue_with_priority = reinterpret_cast<decltype(info.create_queue_with_priority)>(
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandQueueWithPropertiesKHR"));
  }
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

/// A name that is also an identifier in C and Python, and differs from those of earlier groups.
std::string group_name(const char* kind, std::string driver, const std::vector<DeviceGroup>& earlier) {
  std::erase_if(driver, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  const std::string stem = text("opencl_", kind, "_", driver);
  std::string name = stem;
  const auto taken = [&](const DeviceGroup& other) { return other.name == name; };
  for (int copy = 2; std::any_of(earlier.begin(), earlier.end(), taken); ++copy) name = text(stem, copy);
  return name;
}

std::vector<DeviceGroup> find_groups() {
  const std::pair<const char*, cl_device_type> kinds[] = {
      {"gpu", CL_DEVICE_TYPE_GPU}, {"accelerator", CL_DEVICE_TYPE_ACCELERATOR}, {"cpu", CL_DEVICE_TYPE_CPU}};
  const std::vector<cl_platform_id> platforms = list_platforms();
  std::vector<DeviceGroup> groups;
  std::vector<cl_device_id> seen;  // A simulator's device may claim to be of every kind.
  std::exception_ptr trouble;
  for (const auto& [kind, type] : kinds) {
    for (cl_platform_id platform : platforms) {
      try {
        const std::string driver = driver_word(platform);
        DeviceGroup group{group_name(kind, driver, groups), {}};
        for (cl_device_id id : list_devices(platform, type)) {
          if (std::find(seen.begin(), seen.end(), id) != seen.end()) continue;
          seen.push_back(id);
          group.devices.push_back(describe_device(platform, id, driver));
        }
        if (!group.devices.empty()) groups.push_back(std::move(group));
      } catch (const Error& error) {
        // One broken driver must not take the others with it.
        say(text("cannot list the ", kind, " devices of an OpenCL driver: ", error.what()));
        trouble = std::current_exception();
      }
    }
  }
  if (groups.empty() && trouble) std::rethrow_exception(trouble);
  return groups;
}

bool device_opens(const DeviceInfo& device) {
  try {
    return open_context(device).get() != nullptr;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> probe_groups() {
  std::vector<std::string> names;
  for (const DeviceGroup& group : installed_groups()) {
    if (std::any_of(group.devices.begin(), group.devices.end(), device_opens)) names.push_back(group.name);
  }
  return names;
}

}  // namespace

const std::vector<DeviceGroup>& installed_groups() {
  static const auto* const groups = new std::vector<DeviceGroup>(find_groups());
  return *groups;
}

const std::vector<std::string>& usable_group_names() {
  static const auto* const names = new std::vector<std::string>(probe_groups());
  return *names;
}

const DeviceGroup* chosen_group() {
  const std::string& wanted = settings().backend;
  for (const DeviceGroup& group : installed_groups()) {
    if (wanted.empty() || group.name == wanted) return &group;
  }
  if (wanted.empty()) return nullptr;
  std::string list;
  for (const std::string& name : usable_group_names()) list += (list.empty() ? "" : ", ") + name;
  throw Error(CL_INVALID_PLATFORM, text("ACCORD_BACKEND is \"", wanted,
                                        "\", but the backends here are: ", list.empty() ? "none" : list));
}

cl::Context open_context(const DeviceInfo& device) {
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(device.platform), 0};
  return create<cl::Context>(text("opening ", device.name, " with clCreateContext").c_str(), clCreateContext,
                             properties, 1U, &device.device(), nullptr, nullptr);
}

}  // namespace accord::impl
