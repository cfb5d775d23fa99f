// Builds programs and kernels, from the disk cache if it can and else from source.
#pragma once

#include "common/kernel_table.hpp"
#include "runtime/device_groups.hpp"

namespace accord::impl {

std::unique_ptr<Kernel> build_kernel(cl_context context, const DeviceInfo& device, const Recipe& recipe);

/// The programs that callers have asked a context for.
class ProgramTable {
 public:
  ProgramTable(cl_context context, const DeviceInfo& device) : context_(context), device_(device) {}

  /// Threads that want the same program wait for one build, and others do not wait.
  cl_program require(const std::string& source, const std::string& options);

 private:
  struct Slot {
    std::mutex building;
    cl::Program program;
  };

  cl_context context_;
  const DeviceInfo& device_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Slot> slots_;
};

}  // namespace accord::impl
