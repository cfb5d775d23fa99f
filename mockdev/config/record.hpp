// What a process on the mock leaves in the run's folder for accord-mock. The two are built together, so
// none of this is a stable format.
#pragma once

#include <accord/mock.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "config/calls.hpp"
#include "config/fault_spec.hpp"

namespace accord::mock {

inline constexpr const char* kRunVariable = "ACCORD_MOCK_RUN";
inline constexpr const char* kScenarioFile = "scenario.toml";
inline constexpr const char* kRosterFile = "roster";
// Switches: the driver only asks whether these files exist.
inline constexpr const char* kTraceSwitch = "trace";
inline constexpr const char* kVerboseSwitch = "verbose";
inline constexpr const char* kSurveySwitch = "survey";
// The ids of a survey's records.
inline constexpr const char* kDelayRecord = "DELAY";
inline constexpr const char* kCallRecord = "CALL";
inline constexpr const char* kFiringRecord = "FIRING";  // made in every run
// The id of a tally of launches. If they were not checked exactly, it has the kernel and then the reason.
inline constexpr const char* kLaunchRecord = "LAUNCHES";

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

// accord-mock writes this file before the run, so a process can sign it however full the disk is. A process
// signs before it does anything else, and one that cannot removes the file. A run is whole only if the roster
// is there, and a whole ledger for each signature.
struct Roster {
  std::atomic<std::uint32_t> processes;
  std::atomic<int> error;  // an errno, from a process that could not save something
};

// Records that only grow. Each full `tail` goes to a file, which `length` later proves whole. A record exists
// from the one store that adds it to `length`, so a kill leaves no half of one.
struct Log {
  std::atomic<std::uint64_t> length;
  std::array<char, 1 << 14> tail;
};

enum class LogKind { findings, survey, trace, tallies };
inline constexpr std::array<const char*, 4> kLogNames = {"findings", "survey", "trace", "tallies"};

// What the program has begun at one place and not yet ended, such as buffers that it has not released. The
// log of tallies has a finding for each, which holds if the count is above 0 at the end. That of a LEAK has a
// noun as its message, and one step.
struct Tally {
  std::int64_t count;
  std::int64_t bytes;
};

// The file of the ledger or of a log. Processes are numbered from 1, as they sign the roster.
std::string record_file(const std::string& folder, std::uint32_t process, const char* name = "ledger");

enum class Level { warning, error };

// Lives in a mapped file, so that it is complete however the process ends: by a crash, by _exit, or after
// other libraries' destructors have released their last objects.
struct Ledger {
  std::array<char, 64> program;
  int process_id;                                 // 0 until the ledger is in use
  std::array<std::uint64_t, 2> dropped_findings;  // by Level, for being past the limit on distinct ones
  Nanoseconds clock;
  std::uint64_t idle_runs;
  std::uint64_t peak_device_bytes;
  std::uint64_t peak_host_bytes;
  std::array<std::uint64_t, kMaxCalls> calls;
  std::array<std::uint64_t, kLibraryCalls.size()> library_calls;
  std::array<Counters, kMaxDevices> devices;
  std::array<FaultRecord, kMaxFaults> faults;
  std::uint64_t first_tally;  // those before it were the parent process's
  std::array<Tally, 4096> tallies;
  std::array<Log, kLogNames.size()> logs;
};

inline constexpr auto kFindingIds = std::to_array<const char*>({"HAZARD-READ-AFTER-WRITE",
                                                                "HAZARD-WRITE-AFTER-READ",
                                                                "HAZARD-WRITE-AFTER-WRITE",
                                                                "HAZARD-SOURCE-CHANGED",
                                                                "HAZARD-EARLY-HOST-ACCESS",
                                                                "HAZARD-FREED-IN-USE",
                                                                "HAZARD-STILL-MAPPED",
                                                                "DOWNLOAD-NEVER-AWAITED",
                                                                "POOL-OVERRUN",
                                                                "BAD-ANNOTATION",
                                                                "MAPPING-LEAK",
                                                                "KERNEL-WRITES-PAST-END",
                                                                "KERNEL-READS-PAST-END",
                                                                "KERNEL-WRITES-READ-ONLY",
                                                                "KERNEL-RACE",
                                                                "KERNEL-BARRIER-NOT-REACHED",
                                                                "KERNEL-NOT-EXACT",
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
                                                                "RECORD-INCOMPLETE",
                                                                "LEAK",
                                                                "UNUSED-SUPPRESSION",
                                                                "SCHEDULE-FAILURE",
                                                                "SWEEP-CRASH",
                                                                "SWEEP-HANG",
                                                                "SWEEP-HAZARD",
                                                                "SWEEP-WRONG-RESULT",
                                                                "SWEEP-LEAK"});

struct Finding {
  // Something that the program did, and where.
  struct Step {
    std::string role, what, call;
    // Innermost first, from CallSite or source_frame(), until accord-mock has looked them up.
    std::vector<std::string> frames;
    // The queue, or 0 for the host, and if known a number that rises in the order of enqueueing.
    std::uint64_t queue = 0;
    std::uint64_t sequence = 0;

    // The place to show, which accord-mock chooses.
    std::string origin = {};  // "function (file:line)"
    std::string file = {};
    int line = 0;
    std::string module = {};
    std::vector<std::string> symbols = {};  // other names of the frames' functions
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

// A frame as the driver knows it: code in a program or library, or else a line of a kernel or a script.
struct Frame {
  std::string file;
  std::string function;      // may be empty or mangled
  std::uint64_t offset = 0;  // of code
  int line = -1;             // of source

  bool is_source() const { return line >= 0; }
  std::string encoded() const;
  static Frame decode(const std::string& text);
};

std::string source_frame(const std::string& function, const std::string& file, int line);

std::string encode_finding(const Finding& finding);
// Of findings that follow one another. Throws InputError.
std::vector<Finding> decode_findings(std::string_view bytes);
// For a terminal.
std::string finding_text(const Finding& finding);

}  // namespace accord::mock
