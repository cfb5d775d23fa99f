// DBM lists its tasks by the inner index, so each would add to C on its own. Grouped by their block of C,
// they are summed in registers.
#pragma once

#include <accord/dbm.h>

#include "kernels/argument.hpp"
#include "kernels/plan.hpp"

namespace accord::impl {

/// Whether so many of the host's tasks seem to share blocks of C that grouping them would pay.
bool worth_grouping(const DeviceInfo& device, const dbm_task_t* host_tasks, const Workload& work);

/// A copy of a device's list in another order. Until this object ends, it alone has the stream's scratch
/// memory.
class GroupedTasks {
 public:
  /// Queues the kernels that write the copy, if they have been earned and there is memory for it.
  GroupedTasks(Stream& stream, const Argument& tasks, KernelPath path, const Workload& work);
  ~GroupedTasks();
  GroupedTasks(const GroupedTasks&) = delete;
  GroupedTasks& operator=(const GroupedTasks&) = delete;

  std::optional<Argument> list() const;

 private:
  Stream& stream_;
  std::shared_ptr<Scratch> scratch_;
};

}  // namespace accord::impl
