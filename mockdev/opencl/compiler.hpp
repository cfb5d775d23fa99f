// Builds a recipe with PoCL and for the exact engine, as the profile's device would see it.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "config/settings.hpp"
#include "host/kernel_runs.hpp"
#include "opencl/recipe.hpp"

namespace accord::mock {

std::vector<std::string> device_extensions(const Settings& settings);

inline std::size_t preferred_group_multiple(const DeviceSettings& device) {
  return std::min(device.max_work_group_size, 32);
}

struct Parameter {
  std::string name, type;
  cl_kernel_arg_address_qualifier space = 0;
  cl_kernel_arg_access_qualifier access = 0;
  cl_kernel_arg_type_qualifier qualifiers = 0;
  std::size_t size = 0;  // known only where PoCL has not built it

  bool is_pointer() const {
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
  }
};

struct KernelCode {
  std::shared_ptr<_cl_kernel> native;  // shared by all kernels of this name: a launch sets every argument
  std::shared_ptr<const std::string> name;
  std::string attributes;
  std::vector<Parameter> parameters;
  std::array<std::size_t, 3> required_group{};
  cl_ulong local_memory = 0;
  ExactKernel exact;
  bool launched = false;
};

struct Built {
  cl_int status = CL_SUCCESS;  // a failure in terms of clBuildProgram
  std::string log;
  std::vector<std::shared_ptr<KernelCode>> kernels;
};

Built build_recipe(const Recipe& recipe);

}  // namespace accord::mock
