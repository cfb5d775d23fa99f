// The table of accord/mock.h.
#include <algorithm>
#include <cstdio>
#include <numeric>

#include "driver/platform.hpp"
#include "driver/runtime.hpp"
#include "support/error.hpp"

namespace accord::mock {
namespace {

// Runs a function under the lock.
template <auto Function>
struct Guarded;

template <class Result, class... Arguments, Result (*Function)(Runtime&, Arguments...)>
struct Guarded<Function> {
  static Result call(Arguments... arguments) {
    const Locked locked("the control extension");
    return Function(runtime(), arguments...);
  }
};

std::uint64_t now_ns(Runtime& r) { return r.simulator.now(); }

void advance_ns(Runtime& r, std::uint64_t time) {
  // Half the range stays free, so that no sum of times wraps.
  constexpr Nanoseconds end_of_time = kForever / 2;
  r.simulator.spend(std::min(time, end_of_time - std::min(r.simulator.now(), end_of_time)));
}

std::uint64_t calls_of(Runtime& r, const char* function) {
  if (function == nullptr)
    return std::accumulate(r.ledger.calls.begin(), r.ledger.calls.end(), std::uint64_t{0});
  const size_t index = call_index(function);
  return index < kCalls.size() ? r.ledger.calls[index] : ACCORD_MOCK_UNKNOWN;
}

int device_count(Runtime& r) { return r.settings.device.count; }

std::uint64_t counter_of(Runtime& r, int device, accord_mock_counter which) {
  const auto index = static_cast<size_t>(which);
  if (index >= kHeldBytes || device < ACCORD_MOCK_ALL_DEVICES || device >= r.settings.device.count) {
    return ACCORD_MOCK_UNKNOWN;
  }
  if (device != ACCORD_MOCK_ALL_DEVICES) return r.ledger.devices[device][index];
  if (which == ACCORD_MOCK_PEAK_DEVICE_BYTES) return r.ledger.peak_device_bytes;
  if (which == ACCORD_MOCK_PEAK_HOST_BYTES) return r.ledger.peak_host_bytes;
  std::uint64_t sum = 0;
  for (const Counters& counters : r.ledger.devices) sum += counters[index];
  return sum;
}

int arm_fault(Runtime& r, const char* spec, char* error, size_t error_size) {
  std::string problem;
  try {
    r.faults.arm(spec != nullptr ? spec : "", FaultRecord::Origin::control);
  } catch (const support::InputError& refusal) {
    problem = refusal.what();
  }
  if (error != nullptr) std::snprintf(error, error_size, "%s", problem.c_str());
  return problem.empty() ? 0 : -1;
}

std::uint64_t faults_fired(Runtime& r) { return r.faults.fired(FaultRecord::Origin::control); }
void disarm_faults(Runtime& r) { r.faults.disarm(FaultRecord::Origin::control); }
std::uint64_t findings_so_far(Runtime& r) { return r.journal.errors(); }
void pause_findings(Runtime& r) { r.journal.pause(); }
void resume_findings(Runtime& r) { r.journal.resume(); }

}  // namespace

const accord_mock_control* control_table() {
  static constexpr accord_mock_control table = {.size = sizeof(accord_mock_control),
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
  return &table;
}

}  // namespace accord::mock
