#include "runner/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace accord::check {
namespace {

int severity(const Result& result) {
  if (is_failure(result.verdict) && result.level == Level::required) return 7;
  if (result.evidence_lost) return 6;
  if (is_failure(result.verdict)) return 5;
  if (result.lacks_verdict()) return result.verdict == Verdict::inconclusive ? 4 : 3;
  return result.verdict == Verdict::waived ? 2 : result.verdict == Verdict::pass ? 1 : 0;
}

}  // namespace

std::string Result::where() const {
  return name_of(interface) + (variant.empty() ? "" : ", " + variant) +
         (profile.empty() ? "" : fmt::format(", {}/{}", profile, schedule));
}

std::string Result::details() const {
  std::vector<std::string> lines = messages;
  lines.insert(lines.end(), notes.begin(), notes.end());
  if (!waiver.empty()) lines.push_back("waived: " + waiver);
  if (!rerun.empty()) lines.push_back("rerun: " + rerun);
  if (!output.empty()) lines.push_back("output:\n" + output);
  return support::join(lines, "\n");
}

const Result& Row::worst() const {
  return *std::max_element(results.begin(), results.end(),
                           [](const Result& a, const Result& b) { return severity(a) < severity(b); });
}

std::string Report::scope() const {
  if (quick) return "on the quick checks";
  if (soak_minutes > 0) return fmt::format("on {:g} min of generated programs", soak_minutes);
  if (!recording.empty()) return "on the recording " + support::one_line(recording);
  return only.empty() ? "" : "on the selected requirements";
}

bool Report::offers(Interface interface) const { return std::ranges::count(offered, interface) > 0; }

bool Report::knows(Interface interface) const { return std::ranges::count(unknown, interface) == 0; }

bool Report::fails(const Row& row) const {
  return std::ranges::any_of(
      row.results, [&](const Result& result) { return is_failure(result.verdict) && judges(result.level); });
}

Standing Report::standing(Interface interface) const {
  if (!offers(interface)) return knows(interface) ? Standing::not_offered : Standing::not_checked;
  bool checked = false;
  bool undecided = interrupted || stopped_early;
  for (const Row& row : rows) {
    for (const Result& result : row.results) {
      if (result.interface != interface || !result.applies) continue;
      checked = true;
      if (judges(result.level) && is_failure(result.verdict)) return Standing::not_conformant;
      undecided = undecided || counts_against(result);
    }
  }
  return undecided ? Standing::undecided : checked ? Standing::conformant : Standing::not_checked;
}

Standing Report::standing() const {
  const auto any = [&](Standing wanted) {
    return std::any_of(offered.begin(), offered.end(),
                       [&](Interface interface) { return standing(interface) == wanted; });
  };
  if (!problems.empty() || any(Standing::not_conformant)) return Standing::not_conformant;
  if (any(Standing::undecided)) return Standing::undecided;
  return any(Standing::conformant) ? Standing::conformant : Standing::not_checked;
}

std::vector<std::string> Report::waived(std::optional<Interface> interface) const {
  const auto is_waived = [&](const Result& result) {
    return result.verdict == Verdict::waived && result.interface == interface.value_or(result.interface);
  };
  std::vector<std::string> ids;
  for (const Row& row : rows) {
    if (std::ranges::any_of(row.results, is_waived)) ids.push_back(row.id);
  }
  return ids;
}

std::string Report::standing_text(std::optional<Interface> interface) const {
  const Standing plain = interface ? standing(*interface) : standing();
  const std::size_t count = plain == Standing::conformant ? waived(interface).size() : 0;
  if (count == 0) return name_of(plain);
  return fmt::format("{}, with {} waiver{}", name_of(plain), count, count == 1 ? "" : "s");
}

int Report::exit_code() const {
  return standing() == Standing::conformant ? 0 : standing() == Standing::not_conformant ? 1 : 4;
}

std::string Report::headline(const Result& result) const {
  if (result.level == Level::observed && (result.verdict == Verdict::pass || is_failure(result.verdict))) {
    return result.verdict == Verdict::pass ? "yes" : "no";
  }
  if (is_failure(result.verdict) && !judges(result.level)) return "WARN";
  return is_failure(result.verdict) || result.lacks_verdict() ? support::upper(name_of(result.verdict))
                                                              : name_of(result.verdict);
}

std::string Report::skip_reason(const Row& row) const {
  // An interface that is not offered, or a profile with no device, does not say why the others were skipped.
  const auto weight = [&](const Result& result) {
    if (result.verdict != Verdict::skip || result.messages.empty()) return -1;
    if (result.applies) return 3;
    return !offers(result.interface) ? 0 : result.messages[0] == kProfileHasNoDevice ? 1 : 2;
  };
  int most = 0;
  for (const Result& result : row.results) most = std::max(most, weight(result));
  std::vector<std::string> reasons;
  if (most == 0) {
    for (const Interface interface : offered) reasons.push_back(name_of(interface));
    return "the backend offers only " + support::join(reasons, ", ");
  }
  std::vector<std::string> placed;
  for (const Result& result : row.results) {
    if (weight(result) != most || std::ranges::count(reasons, result.messages[0]) > 0) continue;
    reasons.push_back(result.messages[0]);
    placed.push_back(fmt::format("{}: {}", result.where(), reasons.back()));
  }
  return support::join(reasons.size() == 1 ? reasons : placed, "; ");
}

std::string Report::tally() const {
  std::map<std::string, int> counts;
  for (const Row& row : rows) {
    const Result& worst = row.worst();
    const bool warning = is_failure(worst.verdict) && !judges(worst.level);
    ++counts[row.level == Level::observed && !worst.evidence_lost ? "observed"
             : warning                                            ? "warn"
                                                                  : name_of(worst.verdict)];
  }
  std::vector<std::string> parts;
  for (const char* word :
       {"pass", "fail", "crash", "timeout", "warn", "inconclusive", "waived", "skip", "observed"}) {
    if (counts.contains(word)) parts.push_back(fmt::format("{} {}", counts.at(word), word));
  }
  return support::join(parts, ", ");
}

}  // namespace accord::check
