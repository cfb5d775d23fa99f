#include "runtime/launch_gate.hpp"

namespace accord::impl {
namespace {

bool has_ended(const SharedEvent& launch) {
  return property<cl_int>("clGetEventInfo", clGetEventInfo, launch.get(),
                          CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

}  // namespace

std::vector<cl_event> LaunchGate::predecessors(size_t items) {
  std::erase_if(latest_, [](const auto& entry) { return has_ended(entry.second); });
  if (widest_ && has_ended(widest_)) widest_.reset();
  std::vector<cl_event> events;
  if (items > widest_items_) {
    for (const auto& entry : latest_) events.push_back(entry.second.get());
  } else if (widest_) {
    events.push_back(widest_.get());
  }
  return events;
}

void LaunchGate::note(cl_command_queue queue, size_t items, cl_event launch) {
  if (clRetainEvent(launch) != CL_SUCCESS) return;  // The kernel is queued, so its launch must not fail now.
  latest_[queue] = SharedEvent(launch, Release{});
  if (items <= widest_items_) return;
  widest_items_ = items;
  widest_ = latest_[queue];
}

}  // namespace accord::impl
