#pragma once

#include <string>
#include <vector>

#include "opencl/object.hpp"

namespace accord::mock {

struct Platform : ObjectOf<Platform, cl_platform_id> {
  static constexpr ObjectType kType{"platform", CL_INVALID_PLATFORM, -1};
  Platform() : ObjectOf(0) {}
};

struct Device : ObjectOf<Device, cl_device_id> {
  static constexpr ObjectType kType{"device", CL_INVALID_DEVICE, -1};
  explicit Device(int position) : ObjectOf(position), index(position) {}

  // Fails as a driver does once its device is gone.
  void require_present() const;

  const int index;
};

using Devices = std::vector<Device*>;

Platform& the_platform();
// Throws if the type is not valid or no device has it.
Devices devices_of_type(cl_device_type type);
std::vector<cl_device_id> handles_of(const Devices& devices);
// "OpenCL 3.0 Accord 0.1.0".
std::string version_text();
// The answer to an *_WITH_VERSION query.
std::vector<cl_name_version> with_versions(const std::vector<std::string>& names, cl_version version);

}  // namespace accord::mock
