// The findings and figures of a run, merged over its processes.
#pragma once

#include "launcher/run.hpp"

namespace accord::mock {

struct MergedFinding : Finding {
  std::string program;  // the first that had it
  std::string replay;
  std::uint64_t count = 1;
  std::string reason = {};  // of its suppression
  bool promoted = false;    // a warning that --fail-on has made an error
};

struct FaultUse {
  std::string spec;
  std::uint64_t matches = 0;
  std::uint64_t fired = 0;
};

struct SweepResult {
  std::string fault, outcome;
};

struct Verdict {
  std::vector<MergedFinding> findings;  // errors first
  std::vector<MergedFinding> suppressed;
  std::vector<SweepResult> sweep;
  std::vector<FaultUse> faults;
  // Sums over the processes; times and peaks are those of the largest.
  std::vector<Counters> devices;
  std::array<std::uint64_t, kMaxCalls> calls{};
  Nanoseconds virtual_time = 0;
  std::uint64_t idle_runs = 0;

  bool failed() const { return !findings.empty() && findings.front().level == Level::error; }
};

inline bool is_lost_evidence(const Finding& finding) {
  return finding.id == "RECORD-INCOMPLETE" && finding.level == Level::error;
}

// `more` are findings about other runs.
Verdict judge(const Request& request, const Run& run, const std::vector<MergedFinding>& more = {});

}  // namespace accord::mock
