// The findings and figures of a run, merged over its processes.
#pragma once

#include <map>

#include "launcher/run.hpp"

namespace accord::mock {

// The two sides of one occurrence of a hazard, as their steps number them. The host has queue 0.
struct Unordered {
  int process;
  std::uint64_t earlier_queue, earlier, later_queue, later;
};

struct MergedFinding : Finding {
  std::string program;  // the first that had it
  std::string replay;
  std::uint64_t count = 1;
  std::string reason = {};  // of its suppression
  bool promoted = false;    // a warning that --fail-on has made an error
  std::vector<Unordered> occurrences = {};
  std::vector<MergedFinding> same_cause = {};  // other hazards that the same wait would cure
};

struct FaultUse {
  std::string spec;
  std::uint64_t matches = 0;
  std::uint64_t fired = 0;
  std::string place = {};                    // "offloadMalloc, from main (solver.c:7)"
  std::optional<Finding::Step> firing = {};  // the first, if a call failed; its frames are not yet looked up
};

struct SweepResult {
  std::string fault, outcome, place;
};

struct Verdict {
  std::vector<MergedFinding> findings;  // errors first
  std::vector<MergedFinding> suppressed;
  std::vector<SweepResult> sweep;
  std::vector<FaultUse> faults;
  // Sums over the processes; times and peaks are those of the largest.
  std::vector<Counters> devices;
  std::array<std::uint64_t, kMaxCalls> calls{};
  std::array<std::uint64_t, kLibraryCalls.size()> library_calls{};
  Nanoseconds virtual_time = 0;
  std::uint64_t idle_runs = 0;
  std::uint64_t exact_launches = 0;
  std::map<std::string, std::map<std::string, std::uint64_t>> other_launches;  // by reason and by kernel

  bool failed() const { return !findings.empty() && findings.front().level == Level::error; }
};

inline bool is_lost_evidence(const Finding& finding) {
  return finding.id == "RECORD-INCOMPLETE" && finding.level == Level::error;
}

// `more` are findings about other runs.
Verdict judge(const Request& request, const Run& run, const std::vector<MergedFinding>& more = {});

}  // namespace accord::mock
