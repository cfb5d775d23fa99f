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
inline constexpr const char* kSurveySwitch = "survey";
// The ids of a survey's records.
inline constexpr const char* kDelayRecord = "DELAY";
inline constexpr const char* kCallRecord = "CALL";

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
  std::array<std::uint64_t, kMaxCalls> calls;
  std::array<Counters, kMaxDevices> devices;
  std::array<FaultRecord, kMaxFaults> faults;
  // The trace is its file's first trace_saved bytes, and then these.
  std::uint64_t trace_saved;
  std::uint64_t trace_buffered;
  std::array<char, 1 << 16> trace;
};

inline constexpr auto kFindingIds = std::to_array<const char*>({"HAZARD-READ-AFTER-WRITE",
                                                                "HAZARD-WRITE-AFTER-READ",
                                                                "HAZARD-WRITE-AFTER-WRITE",
                                                                "HAZARD-SOURCE-CHANGED",
                                                                "HAZARD-EARLY-HOST-ACCESS",
                                                                "HAZARD-FREED-IN-USE",
                                                                "KERNEL-WRITES-PAST-END",
                                                                "READ-UNWRITTEN",
                                                                "WAIT-NEVER-ENDS",
                                                                "WAIT-UNFLUSHED",
                                                                "USE-AFTER-RELEASE",
                                                                "BAD-SVM-FREE",
                                                                "KERNEL-NOT-RUN",
                                                                "KERNEL-AT-EXIT",
                                                                "NO-COMPILER",
                                                                "FAULT-NEVER-FIRED",
                                                                "DEVICE-NOT-USED",
                                                                "LEAK",
                                                                "UNUSED-SUPPRESSION",
                                                                "SCHEDULE-FAILURE",
                                                                "SWEEP-CRASH",
                                                                "SWEEP-HANG",
                                                                "SWEEP-HAZARD",
                                                                "SWEEP-LEAK"});

enum class Level { warning, error };

struct Finding {
  // Something that the program did, and where.
  struct Step {
    std::string role, what, call;
    std::vector<std::string> frames;  // as CallSite gives them, until accord-mock has looked them up
    std::string origin = {};          // "function (file:line)", from accord-mock
    std::string file = {};
    int line = 0;
  };

  std::string id;
  Level level = Level::error;
  std::string message;
  std::vector<std::string> details = {};
  std::string cure = {};
  std::vector<Step> steps = {};

  // Equal for repeats: the same mistake from the same places, on whatever bytes.
  std::string identity() const;
};

// One line, which decode_findings skips if a crash cuts it short.
std::string encode_finding(const Finding& finding);
std::vector<Finding> decode_findings(std::string_view lines);
// For a terminal.
std::string finding_text(const Finding& finding);

}  // namespace accord::mock
