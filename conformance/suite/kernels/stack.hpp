// A workload on the device, laid out for the job's interface: a LIBSMM stack or a DBM batch.
#pragma once

#include <mutex>
#include <set>

#include "kernels/launch.hpp"

namespace accord::check {

struct StackLayout {
  // Every array starts an odd number of elements into its allocation.
  bool interior = false;
  // B goes up as DBCSR holds it, and libsmm_acc_transpose turns it. Otherwise the host does.
  bool transpose_on_device = false;
};

class Stack {
 public:
  Stack(Backend& backend, Workload workload, StackLayout layout = {});
  Stack(Backend& backend, const WorkloadPlan& plan, StackLayout layout = {})
      : Stack(backend, Workload(backend.job().seed, plan), layout) {}

  Operands operands() const;
  // Returns false if LIBSMM declines.
  bool launch(const Stream& stream) const { return launch(stream, stream); }
  bool launch(const Stream& stack_stream, const Stream& c_stream) const;
  // Fails unless C is as it should be after this many launches, and A is as it was.
  void expect_result(int launches) const;

  // Valid entries that give another result, in the layout of the device stack or of the host's.
  Bytes other_device_entries() const;
  void spoil_host_entries() const;
  void restore_host_entries() const;
  // Rewrites both stacks, for a matrix that lies `shift` elements further on.
  void shift_offsets(int Product::*offset, int shift) const;

  Workload workload;
  DeviceArray a;
  DeviceArray b;
  DeviceArray c;
  DeviceArray entries;
  HostMemory host_entries;
  // What a launch passes as the host stack.
  const Byte* host_argument;
};

// Multiplies workloads one by one, and reports which of them were declined.
class KernelSweep {
 public:
  explicit KernelSweep(Backend& backend) : backend_(backend) { backend.start_kernels(); }

  // Any thread may call these. They return false if the stack was declined. Once the job's budget is used,
  // counted from the first stack that was accepted, new kinds of stack are left out, since a backend may
  // compile for each.
  bool multiply(const WorkloadPlan& plan, StackLayout layout = {});
  bool multiply(const Stack& stack);
  // With none accepted, there was nothing to judge.
  void finish() const;
  void report_declined() const;

 private:
  bool has_time_for(const WorkloadPlan& plan);

  Backend& backend_;
  std::mutex mutex_;
  std::optional<Stopwatch> since_first_;
  std::set<std::string> tried_;
  std::set<std::string> left_out_;
  std::set<std::string> declined_;
};

// A LIBSMM backend has to accept at least one of these.
inline constexpr std::array<Shape, 4> kCommonestShapes = {
    {{5, 5, 5}, {13, 13, 13}, {23, 23, 23}, {32, 32, 32}}};

// Stacks that a LIBSMM backend is likely to decline.
std::vector<WorkloadPlan> unusual_plans();

// A stack that has been launched once, with C restored. If the backend declines the preferred shape, it has
// another common one. The check does not apply if all are declined.
Stack warmed_up(Backend& backend, int entries, Shape preferred = {5, 5, 5});

}  // namespace accord::check
