#include "runner/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace accord::check {
namespace {

int severity(const Result& result) {
  if (is_failure(result.verdict)) return result.level == Level::required ? 6 : 5;
  if (result.lacks_verdict()) return result.verdict == Verdict::inconclusive ? 4 : 3;
  return result.verdict == Verdict::waived ? 2 : result.verdict == Verdict::pass ? 1 : 0;
}

}  // namespace

std::string Result::where() const {
  return name_of(interface) + (variant.empty() ? "" : ", " + variant) +
         (profile.empty() ? "" : fmt::format(", {}/{}", profile, schedule));
}

const Result& Row::worst() const {
  return *std::max_element(results.begin(), results.end(),
                           [](const Result& a, const Result& b) { return severity(a) < severity(b); });
}

Standing Report::standing(Interface interface) const {
  if (std::count(offered.begin(), offered.end(), interface) == 0) return Standing::not_offered;
  bool checked = false;
  bool undecided = interrupted;
  for (const Row& row : rows) {
    for (const Result& result : row.results) {
      if (result.interface != interface || !result.applies) continue;
      checked = true;
      if (judges(result.level) && is_failure(result.verdict)) return Standing::not_conformant;
      undecided = undecided || (judges(result.level) && result.lacks_verdict());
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

std::string Report::tally() const {
  std::map<std::string, int> counts;
  for (const Row& row : rows) {
    const Result& worst = row.worst();
    const bool warning = is_failure(worst.verdict) && !judges(worst.level);
    ++counts[row.level == Level::observed ? "observed" : warning ? "warn" : name_of(worst.verdict)];
  }
  std::vector<std::string> parts;
  for (const char* word :
       {"pass", "fail", "crash", "timeout", "warn", "inconclusive", "waived", "skip", "observed"}) {
    if (counts.contains(word)) parts.push_back(fmt::format("{} {}", counts.at(word), word));
  }
  return support::join(parts, ", ");
}

}  // namespace accord::check
