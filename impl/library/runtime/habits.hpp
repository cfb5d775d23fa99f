// What the library relies on, or works round, in each driver.
#pragma once

#include <string_view>

namespace accord::impl {

/// With none of them, the library assumes only what OpenCL promises.
struct Habits {
  std::string_view driver;
  /// Commands start without a flush, which would cost as much as the command itself. On ROCm a flush also
  /// keeps the queue's next command back until the GPU has finished this one.
  bool submits_unasked = false;
  /// Every later wait reports a failed command, so that commands need no event of their own.
  bool waits_report_failures = false;
  /// A marker also waits for other queues' kernels. In an in-order queue a barrier does its job.
  bool marker_waits_for_other_queues = false;
  /// Migrating buffers from several threads crashes the driver. A write commits a buffer as well.
  bool migration_crashes = false;
  /// Copies from a mapped CL_MEM_USE_HOST_PTR buffer are as fast as from the driver's own pinned memory.
  bool pins_any_pages = false;
  /// On a discrete GPU, CL_MEM_ALLOC_HOST_PTR takes device memory unless the buffer is forced to the host.
  bool pins_in_device_memory = false;
  /// See LaunchGate.
  bool reloads_wider_kernels = false;
};

/// The first row serves unknown drivers. The tests read the names from here, and run on each row.
/// "amd" and "intel" follow the drivers' sources, and have not run on their GPUs.
inline constexpr Habits kHabits[] = {
    {.driver = "generic"},
    {.driver = "nvidia",
     .submits_unasked = true,
     .waits_report_failures = true,
     .marker_waits_for_other_queues = true,
     .migration_crashes = true,
     .pins_any_pages = true},
    {.driver = "amd", .submits_unasked = true},
    {.driver = "intel", .pins_in_device_memory = true},
    {.driver = "pocl", .reloads_wider_kernels = true},
};

constexpr const Habits& habits_of(std::string_view driver) {
  for (const Habits& row : kHabits) {
    if (row.driver == driver) return row;
  }
  return kHabits[0];
}

}  // namespace accord::impl
