// Shared virtual memory, the one thing that the library takes from OpenCL 2.0.
#pragma once

#include <memory>

#include "runtime/device_groups.hpp"

namespace accord::impl {

struct FreeSvm {
  cl_context context = nullptr;
  void operator()(void* address) const;
};

/// Must end after the commands that use it, and before its context.
using SvmBlock = std::unique_ptr<void, FreeSvm>;

/// Coarse-grain memory. Throws if the device offers none, or has no room.
SvmBlock allocate_svm(cl_context context, const DeviceInfo& info, size_t size);

}  // namespace accord::impl
