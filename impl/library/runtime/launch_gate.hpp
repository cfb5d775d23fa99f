// Keeps a kernel's widest launch so far apart from its other launches.
#pragma once

#include <map>
#include <vector>

#include "runtime/owned.hpp"

namespace accord::impl {

/// PoCL 3.1 loads a kernel again for each launch that is wider than all before, and can abort if another
/// launch of that kernel runs meanwhile. Widths soon stop growing, so this orders few launches. It is not
/// thread-safe.
class LaunchGate {
 public:
  /// What a launch of this many work-items has to wait for.
  std::vector<cl_event> predecessors(size_t items);
  void note(cl_command_queue queue, size_t items, cl_event launch);

 private:
  size_t widest_items_ = 0;
  SharedEvent widest_;
  std::map<cl_command_queue, SharedEvent> latest_;  ///< Of each queue, while it may be unfinished.
};

}  // namespace accord::impl
