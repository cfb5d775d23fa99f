#include "launcher/leaks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "launcher/symbols.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {
namespace {

constexpr std::size_t kMaxLeakPlaces = 20;

struct Leaked {
  std::string noun;
  Finding::Step step;
  std::string origin;
  Tally tally;

  std::string text() const {
    return fmt::format("{} {}{}{}", tally.count, noun, tally.count == 1 ? "" : "s",
                       tally.bytes > 0 ? " (" + support::format_bytes(tally.bytes) + ")" : "");
  }
};

// Adds up those with the same key, in the order of their first.
template <class Key>
std::vector<Leaked> summed(const std::vector<Leaked>& all, Key key) {
  std::vector<Leaked> sums;
  std::map<std::string, std::size_t> positions;
  for (const Leaked& leaked : all) {
    const auto [known, fresh] = positions.emplace(key(leaked), sums.size());
    if (fresh) sums.emplace_back(leaked).tally = {};
    sums[known->second].tally.count += leaked.tally.count;
    sums[known->second].tally.bytes += leaked.tally.bytes;
  }
  return sums;
}

Finding leak_finding(const std::string& program, const std::vector<Leaked>& all) {
  std::vector<std::string> totals;
  for (const Leaked& total : summed(all, [](const Leaked& l) { return l.noun; }))
    totals.push_back(total.text());
  Finding finding{
      .id = "LEAK",
      .level = Level::warning,
      .message = fmt::format("{} exited without releasing {}", program, support::join(totals, ", ")),
      .cure = "Release or free each of these after its last use."};
  std::vector<Leaked> places = summed(all, [](const Leaked& l) { return l.noun + l.origin; });
  std::ranges::stable_sort(places, std::greater(),
                           [](const Leaked& l) { return std::pair(l.tally.bytes, l.tally.count); });
  if (places.size() > kMaxLeakPlaces) {
    finding.details = {fmt::format("Less was left from {} more places.", places.size() - kMaxLeakPlaces)};
    places.resize(kMaxLeakPlaces);
  }
  for (const Leaked& place : places) finding.steps.emplace_back(place.step).what = place.text();
  return finding;
}

}  // namespace

std::vector<Finding> leaks_of(const Process& process, const std::vector<Suppression>& suppressions) {
  std::map<std::ptrdiff_t, std::vector<Leaked>> by_suppression;
  for (const auto& [finding, tally] : process.unended) {
    if (finding.id != "LEAK") continue;
    Finding known = finding;
    look_up_frames(known);
    const auto covering =
        std::ranges::find_if(suppressions, [&known](const Suppression& s) { return s.covers(known); });
    by_suppression[covering - suppressions.begin()].push_back(
        {finding.message, finding.steps.at(0), known.steps[0].call + known.steps[0].origin, tally});
  }
  std::vector<Finding> findings;
  findings.reserve(by_suppression.size());
  for (const auto& group : by_suppression) findings.push_back(leak_finding(process.program(), group.second));
  return findings;
}

}  // namespace accord::mock
