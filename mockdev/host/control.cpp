#include "host/control.hpp"

#include <algorithm>
#include <cstdio>
#include <numeric>

#include "host/machine.hpp"
#include "support/error.hpp"

namespace accord::mock {
namespace {

// Runs a function under the lock.
template <auto Function>
struct Guarded;

template <class Result, class... Arguments, Result (*Function)(Machine&, Arguments...)>
struct Guarded<Function> {
  static Result call(Arguments... arguments) {
    const EntryLock lock("the control extension");
    return Function(machine(), arguments...);
  }
};

std::uint64_t now_ns(Machine& m) { return m.simulator.now(); }

void advance_ns(Machine& m, std::uint64_t time) {
  // Half the range stays free, so that no sum of times wraps.
  constexpr Nanoseconds kEndOfTime = kForever / 2;
  m.simulator.spend(std::min(time, kEndOfTime - std::min(m.simulator.now(), kEndOfTime)));
}

std::uint64_t calls_of(Machine& m, const char* function) {
  if (function == nullptr)
    return std::accumulate(m.ledger.calls.begin(), m.ledger.calls.end(), std::uint64_t{0});
  const size_t index = call_index(function);
  return index < all_calls().size() ? m.ledger.calls[index] : ACCORD_MOCK_UNKNOWN;
}

int device_count(Machine& m) { return m.settings.device.count; }

std::uint64_t counter_of(Machine& m, int device, accord_mock_counter which) {
  const auto index = static_cast<size_t>(which);
  if (index >= kHeldBytes || device < ACCORD_MOCK_ALL_DEVICES || device >= m.settings.device.count) {
    return ACCORD_MOCK_UNKNOWN;
  }
  if (device != ACCORD_MOCK_ALL_DEVICES) return m.ledger.devices[device][index];
  if (which == ACCORD_MOCK_PEAK_DEVICE_BYTES) return m.ledger.peak_device_bytes;
  if (which == ACCORD_MOCK_PEAK_HOST_BYTES) return m.ledger.peak_host_bytes;
  std::uint64_t sum = 0;
  for (const Counters& counters : m.ledger.devices) sum += counters[index];
  return sum;
}

int arm_fault(Machine& m, const char* spec, char* error, size_t error_size) {
  std::string problem;
  try {
    m.faults.arm(spec != nullptr ? spec : "", FaultRecord::Origin::control);
  } catch (const support::InputError& refusal) {
    problem = refusal.what();
  }
  if (error != nullptr) std::snprintf(error, error_size, "%s", problem.c_str());
  return problem.empty() ? 0 : -1;
}

std::uint64_t faults_fired(Machine& m) { return m.faults.fired(FaultRecord::Origin::control); }
void disarm_faults(Machine& m) { m.faults.disarm(FaultRecord::Origin::control); }
std::uint64_t findings_so_far(Machine& m) { return m.journal.errors(); }
void pause_findings(Machine& m) { m.journal.pause(); }
void resume_findings(Machine& m) { m.journal.resume(); }

}  // namespace

const accord_mock_control* control_table() {
  static constexpr accord_mock_control kTable = {.size = sizeof(accord_mock_control),
                                                 .now_ns = Guarded<now_ns>::call,
                                                 .advance_ns = Guarded<advance_ns>::call,
                                                 .calls = Guarded<calls_of>::call,
                                                 .device_count = Guarded<device_count>::call,
                                                 .counter = Guarded<counter_of>::call,
                                                 .arm_fault = Guarded<arm_fault>::call,
                                                 .faults_fired = Guarded<faults_fired>::call,
                                                 .disarm_faults = Guarded<disarm_faults>::call,
                                                 .findings = Guarded<findings_so_far>::call,
                                                 .pause_findings = Guarded<pause_findings>::call,
                                                 .resume_findings = Guarded<resume_findings>::call};
  return &kTable;
}

}  // namespace accord::mock
