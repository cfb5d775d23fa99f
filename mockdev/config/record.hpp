// What a process on the mock leaves in the run's folder for accord-mock. The two are built together, so
// none of this is a stable format.
#pragma once

#include <accord/mock.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "config/calls.hpp"
#include "config/fault_spec.hpp"

namespace accord::mock {

inline constexpr const char* kRunVariable = "ACCORD_MOCK_RUN";
inline constexpr const char* kScenarioFile = "scenario.toml";
// Switches: the driver only asks whether these files exist.
inline constexpr const char* kTraceSwitch = "trace";
inline constexpr const char* kVerboseSwitch = "verbose";

// The public counters, and then the bytes of the buffers that the program has not released.
inline constexpr int kHeldBytes = ACCORD_MOCK_COPY_ENGINES + 1;
using Counters = std::array<std::uint64_t, kHeldBytes + 1>;

struct FaultRecord {
  enum class Origin : std::uint64_t { unused, scenario, control };
  Origin origin;
  std::uint64_t matches;
  std::uint64_t fired;
  std::array<char, kMaxFaultText + 1> text;
};

// Lives in a mapped file, so that it is complete however the process ends: by a crash, by _exit, or after
// other libraries' destructors have released their last objects.
struct Ledger {
  std::array<char, 64> program;
  Nanoseconds clock;
  std::uint64_t idle_runs;
  std::uint64_t peak_device_bytes;
  std::uint64_t peak_host_bytes;
  std::array<std::uint64_t, kCalls.size()> calls;
  std::array<Counters, kMaxDevices> devices;
  std::array<FaultRecord, kMaxFaults> faults;
  // The trace is its file's first trace_saved bytes, and then these.
  std::uint64_t trace_saved;
  std::uint64_t trace_buffered;
  std::array<char, 1 << 16> trace;
};

enum class Level { warning, error };

struct Finding {
  std::string id;
  Level level = Level::error;
  std::string message;
  std::vector<std::string> details = {};
  std::string cure = {};
};

// One line, which decode_findings skips if a crash cuts it short.
std::string encode_finding(const Finding& finding);
std::vector<Finding> decode_findings(std::string_view lines);
// For a terminal.
std::string finding_text(const Finding& finding);

}  // namespace accord::mock
