// Keeps a kernel's widest launch so far apart from its other launches.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "common/launch.hpp"

namespace accord::impl {

/// PoCL 3.1 loads a kernel again for each launch that is wider than all before, and can abort if another
/// launch of that kernel runs meanwhile. Widths soon stop growing, so this orders few launches. It is not
/// thread-safe.
class LaunchGate {
 public:
  /// Returns the driver's code. `event` must not be null.
  cl_int enqueue(cl_command_queue queue, cl_kernel kernel, const WorkSize& size, cl_event* event) {
    const size_t width = *std::max_element(size.items.get(), size.items.get() + size.items.dimensions());
    const std::vector<cl_event> waits = predecessors(width);
    // Once the kernel is queued its launch must not fail, so all memory is allocated first.
    auto launch = std::make_shared<cl::Event>();
    SharedEvent& latest = latest_[queue];
    const cl_int code = enqueue_kernel(queue, kernel, size, waits, event);
    if (code != CL_SUCCESS || clRetainEvent(*event) != CL_SUCCESS) return code;
    *launch = *event;
    latest = std::move(launch);
    if (width > widest_width_) {
      widest_width_ = width;
      widest_ = latest;
    }
    return code;
  }

 private:
  static bool has_ended(const SharedEvent& launch) { return !launch || event_status(*launch) <= CL_COMPLETE; }

  std::vector<cl_event> predecessors(size_t width) {
    std::erase_if(latest_, [](const auto& entry) { return has_ended(entry.second); });
    if (has_ended(widest_)) widest_.reset();
    std::vector<cl_event> events;
    if (width > widest_width_) {
      for (const auto& entry : latest_) events.push_back(entry.second->get());
    } else if (widest_) {
      events.push_back(widest_->get());
    }
    return events;
  }

  size_t widest_width_ = 0;
  SharedEvent widest_;
  std::map<cl_command_queue, SharedEvent> latest_;  ///< Of each queue, while it may be unfinished.
};

}  // namespace accord::impl
