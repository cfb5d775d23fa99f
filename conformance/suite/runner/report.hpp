// The outcome of a run, and the judgement that follows from it.
#pragma once

#include <string>
#include <vector>

#include "harness/job.hpp"
#include "runner/contract.hpp"

namespace accord::check {

// One process of one check.
struct Result : JobResult {
  Interface interface = Interface::offload;
  Level level = Level::required;
  std::string variant;
  std::string profile;  // with --mock
  std::string schedule;
  std::string waiver;  // the reason, if the verdict is waived
  std::string rerun;

  // "acc", or "acc, init finalize, awkward/lazy".
  std::string where() const;
  bool lacks_verdict() const {
    return verdict == Verdict::inconclusive || (verdict == Verdict::skip && applies);
  }
};

// One requirement. It carries its own text, so that a stored report outlives changes to the contract.
struct Row {
  std::string id;
  std::string topic;
  Level level = Level::required;
  std::string statement;
  std::string impact;
  std::vector<Result> results;

  // The result that decides the verdict.
  const Result& worst() const;
};

enum class Standing { conformant, not_conformant, undecided, not_offered, not_checked };

inline const std::vector<std::string> kStandingNames = {"conformant", "not conformant", "undecided",
                                                        "not offered", "not checked"};

inline const std::string& name_of(Standing standing) { return kStandingNames[static_cast<int>(standing)]; }

struct Report {
  std::string tool_version;
  std::string label;
  std::string library;
  std::string backend_version;
  std::string device_name;
  int device = 0;
  std::uint64_t seed = 1;
  bool strict = false;
  bool full = false;
  bool mock = false;
  bool interrupted = false;
  std::vector<std::string> only;
  std::vector<Interface> offered;
  std::vector<Row> rows;
  // Failures of the run as a whole: stale waivers, and interfaces that were required and are not offered.
  std::vector<std::string> problems;
  double seconds = 0;

  // Whether results of this level count.
  bool judges(Level level) const {
    return level == Level::required || (strict && level == Level::recommended);
  }
  Standing standing(Interface interface) const;
  Standing standing() const;
  int exit_code() const;
  // FAIL, WARN, NOTE and the like: the verdict in the light of the level.
  std::string headline(const Result& result) const;
  // "120 pass, 2 fail, 9 skip".
  std::string tally() const;
};

}  // namespace accord::check
