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
  explicit Stack(Workload workload, StackLayout layout = {});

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
  KernelSweep() { start_kernels(); }

  // Any thread may call these. They return whether the stack was accepted.
  bool multiply(const WorkloadPlan& plan, StackLayout layout = {});
  bool multiply(const Stack& stack);
  // With none accepted, there was nothing to judge.
  void finish() const;
  void note_declined() const;

 private:
  std::mutex mutex_;
  std::set<std::string> declined_;
  int accepted_ = 0;
};

// Stacks that a LIBSMM backend is likely to decline.
std::vector<WorkloadPlan> unusual_plans();

// A small stack that has been launched once, with C restored. The check does not apply if it is declined.
Stack warmed_up(const WorkloadPlan& plan);

}  // namespace accord::check
