#include "host/fault_points.hpp"

#include "checkers/survey.hpp"
#include "host/machine.hpp"

namespace accord::mock {
namespace {

void commit_or_refuse(Storage& storage) {
  Machine& m = machine();
  if (m.memory.commit(storage)) return;
  // A real device would long have finished the commands that still hold released buffers.
  std::uint64_t held = 0;
  std::uint64_t used = 0;
  for (const Counters& counters : m.ledger.devices) {
    held += counters[kHeldBytes];
    used += counters[ACCORD_MOCK_DEVICE_BYTES] + counters[ACCORD_MOCK_HOST_BYTES];
  }
  if (used > held || m.settings.driver.allocate_lazily) m.simulator.drain();
  if (!m.memory.commit(storage)) throw OutOfMemory{"the profile's memory is used up"};
}

}  // namespace

void count_call(std::size_t call) {
  Machine& m = machine();
  ++m.calls;
  ++m.ledger.calls[call];
  if (m.survey != nullptr && !all_calls()[call].failures.empty())
    m.survey->called(all_calls()[call].name, m.ledger.calls[call]);
  m.simulator.spend(m.settings.timing.call);
}

void inject_call_fault(std::size_t call, std::uint64_t size) {
  if (const FaultSpec* fault = machine().faults.strike({FaultKind::call, call, size})) {
    record_firing(machine().journal, *fault, all_calls()[call].name);
    throw Refusal{fault->code != 0 ? fault->code : all_calls()[call].usual_failure, "an injected fault"};
  }
}

std::shared_ptr<Allocation> allocate_on(int device, Storage::Kind kind, std::size_t size, void* borrowed,
                                        bool used_at_once, bool pin_on_device) {
  Machine& m = machine();
  const bool pinned = kind == Storage::Kind::pinned;
  const auto subject = static_cast<size_t>(pinned ? MemoryKind::pinned : MemoryKind::device);
  if (m.faults.strike({FaultKind::oom, subject, size, device}) != nullptr)
    throw OutOfMemory{"an injected fault"};
  std::shared_ptr<Allocation> allocation = m.memory.allocate(kind, device, size, borrowed);
  Storage& storage = *allocation->storage();
  if (pin_on_device) storage.takes_device_memory = true;
  const bool may_defer = !used_at_once && !pinned;
  storage.cannot_commit =
      may_defer && m.faults.strike({FaultKind::late_oom, subject, size, device}) != nullptr;
  if (!storage.cannot_commit && !(may_defer && m.settings.driver.allocate_lazily)) commit_or_refuse(storage);
  return allocation;
}

void commit_for_use(Storage& storage) {
  if (storage.cannot_commit) throw OutOfMemory{"an injected fault"};
  if (!storage.committed) commit_or_refuse(storage);
}

bool inject_build_faults(bool compiles) {
  Machine& m = machine();
  m.simulator.spend(compiles ? m.settings.timing.build : 0);
  if (const FaultSpec* fault = m.faults.strike({FaultKind::slow_build})) m.simulator.spend(fault->delay);
  return m.faults.strike({FaultKind::build}) != nullptr;
}

}  // namespace accord::mock
