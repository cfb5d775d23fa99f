// Turns recipes into kernels.
#pragma once

#include "common/kernel_table.hpp"
#include "runtime/device_groups.hpp"

namespace accord::impl {

/// From the disk cache if it can, and else from source.
std::unique_ptr<Kernel> build_kernel(cl_context context, const DeviceInfo& device, const Recipe& recipe);

}  // namespace accord::impl
