// The outcome of a run, and the judgement that follows from it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/job.hpp"
#include "runner/contract.hpp"

namespace accord::check {

// Why nearly every check is skipped on one of the mock's profiles.
inline constexpr const char* kProfileHasNoDevice = "this profile has no device";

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
  bool needs_attention() const { return is_failure(verdict) || lacks_verdict(); }
  // All that a file says of it beside the verdict.
  std::string details() const;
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
  // An observation is never a fault, but losing one is.
  bool needs_attention() const {
    return worst().needs_attention() && (level != Level::observed || worst().evidence_lost);
  }
};

enum class Standing { conformant, not_conformant, undecided, not_offered, not_checked };

inline const std::vector<std::string> kStandingNames = {"conformant", "not conformant", "undecided",
                                                        "not offered", "not checked"};

inline const std::string& name_of(Standing standing) { return kStandingNames[static_cast<int>(standing)]; }

struct Report {
  std::string tool_version;
  std::string label;
  std::string library;
  std::string driver;  // the name that --backend gave for the reference library on one driver
  std::string backend_version;
  std::string device_name;
  int device = 0;
  std::uint64_t seed = 1;
  bool strict = false;
  bool full = false;
  bool quick = false;
  double soak_minutes = 0;
  std::string recording;
  bool mock = false;
  bool interrupted = false;
  bool stopped_early = false;  // by --fail-fast
  std::vector<std::string> only;
  std::vector<Interface> offered;
  std::vector<Interface> unknown;    // to the release that wrote it
  std::vector<std::string> missing;  // the functions of those that are not exported
  std::vector<Row> rows;
  // Failures of the run as a whole: stale waivers, and interfaces that were required and are not offered.
  std::vector<std::string> problems;
  double seconds = 0;

  // Whether results of this level count.
  bool judges(Level level) const {
    return level == Level::required || (strict && level == Level::recommended);
  }
  // Which checks ran, as "on the selected requirements". Empty if all did.
  std::string scope() const;
  bool offers(Interface interface) const;
  bool knows(Interface interface) const;
  // Whether it keeps the exit status from being 0.
  bool counts_against(const Result& result) const {
    return result.evidence_lost || (judges(result.level) && result.needs_attention());
  }
  // Whether it has a failure that counts.
  bool fails(const Row& row) const;
  Standing standing(Interface interface) const;
  Standing standing() const;
  // The requirements with a waived result, on one interface or on any.
  std::vector<std::string> waived(std::optional<Interface> interface = {}) const;
  // The standing as people read it: "conformant, with 2 waivers".
  std::string standing_text(std::optional<Interface> interface = {}) const;
  int exit_code() const;
  // FAIL, WARN, NOTE and the like: the verdict in the light of the level.
  std::string headline(const Result& result) const;
  // Why a row whose worst verdict is skip was not judged.
  std::string skip_reason(const Row& row) const;
  // "120 pass, 2 fail, 9 skip".
  std::string tally() const;
};

}  // namespace accord::check
