// What the installed OpenCL drivers offer, in named groups. The public interface calls a group a backend.
#pragma once

#include <string>
#include <vector>

#include "common/opencl.hpp"
#include "runtime/habits.hpp"

namespace accord::impl {

struct DeviceInfo {
  cl_platform_id platform = nullptr;
  cl::Device device;
  std::string driver;  ///< The driver's word for itself, such as "nvidia", "amd", "intel" or "pocl".
  std::string extensions;
  std::string name;
  std::string driver_version;
  bool is_cpu = false;
  size_t memory = 0;
  size_t max_allocation = 0;
  size_t local_memory = 0;
  size_t max_group_size = 0;
  int compute_units = 0;
  int double_lanes = 0;  ///< Doubles in a native vector.
  bool has_doubles = false;
  bool has_long_atomics = false;
  int compute_capability = 0;  ///< 90 for NVIDIA's 9.0, and 0 for other makers' devices.
  Habits habits;
  /// Null unless the driver has queue priorities.
  decltype(&clCreateCommandQueueWithPropertiesKHR) create_queue_with_priority = nullptr;

  bool has_extension(const std::string& extension) const { return lists_extension(extensions, extension); }
};

/// The devices of one kind on one driver.
struct DeviceGroup {
  std::string name;
  std::vector<DeviceInfo> devices;
};

/// GPUs first. Opens no device.
const std::vector<DeviceGroup>& installed_groups();

/// The names of the groups on which a device opens.
const std::vector<std::string>& usable_group_names();

/// The group that the settings ask for, or null if no driver has a device.
const DeviceGroup* chosen_group();

cl::Context open_context(const DeviceInfo& device);

}  // namespace accord::impl
