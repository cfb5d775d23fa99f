#include "launcher/missing_waits.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace accord::mock {
namespace {

// A cure lies near its hazards, and this keeps the search linear.
constexpr int kMaxWaitsTried = 64;

// A stretch of the program, anywhere in which one wait for a queue would cure some hazards.
struct MissingWait {
  std::size_t finding;
  std::uint64_t after, before;
  std::set<std::uint64_t> earlier_commands, later_queues;

  // Hazards that share neither side are taken for separate mistakes, even if one wait of the host cures both.
  bool take(const Unordered& sides) {
    if (std::max(after, sides.earlier) >= std::min(before, sides.later)) return false;
    if (!earlier_commands.contains(sides.earlier) && !later_queues.contains(sides.later_queue)) return false;
    after = std::max(after, sides.earlier);
    before = std::min(before, sides.later);
    earlier_commands.insert(sides.earlier);
    later_queues.insert(sides.later_queue);
    return true;
  }
};

bool is_race(const Finding& finding) { return finding.id.find("-AFTER-") != std::string::npos; }

}  // namespace

std::optional<Unordered> unordered_sides(const Finding& finding, int process) {
  if (!finding.id.starts_with("HAZARD-") || finding.steps.size() < 2) return std::nullopt;
  // Other steps may lie between them, such as a kernel's own line.
  std::vector<const Finding::Step*> sides;
  for (const Finding::Step& step : finding.steps) {
    if (step.sequence != 0 && (sides.empty() || sides.back()->sequence != step.sequence || step.queue == 0))
      sides.push_back(&step);
  }
  if (sides.size() < 2) return std::nullopt;
  return Unordered{process, sides[0]->queue, sides[0]->sequence, sides[1]->queue,
                   std::max(sides[1]->sequence, sides[0]->sequence + 1)};
}

void fold_by_missing_wait(std::vector<MergedFinding>& findings) {
  // By the kind of hazard, the process and the queue to wait for; and then by the first later side.
  std::map<std::tuple<std::string, int, std::uint64_t>, std::multimap<std::uint64_t, MissingWait>> waits;
  std::map<std::pair<Level, std::string>, std::size_t> unawaited_lines;
  for (MergedFinding& finding : std::exchange(findings, {})) {
    // Threads and callers reach one line by different stacks.
    if (finding.id == "DOWNLOAD-NEVER-AWAITED") {
      const auto [line, fresh] =
          unawaited_lines.try_emplace({finding.level, finding.steps[0].origin}, findings.size());
      (fresh ? findings : findings[line->second].same_cause).push_back(std::move(finding));
      continue;
    }
    const auto waits_for = [&](const Unordered& sides) -> auto& {
      return waits[{is_race(finding) ? "" : finding.id, sides.process, sides.earlier_queue}];
    };
    const auto cure_of = [&](const Unordered& sides) -> std::optional<std::size_t> {
      auto& known = waits_for(sides);
      auto wait = known.upper_bound(sides.earlier);
      for (int tried = 0; wait != known.end() && tried < kMaxWaitsTried; ++wait, ++tried) {
        if (wait->second.take(sides)) return wait->second.finding;
      }
      return std::nullopt;
    };
    const std::size_t own = findings.size();
    const std::size_t home =
        finding.occurrences.empty() ? own : cure_of(finding.occurrences[0]).value_or(own);
    const bool folded = home != own;
    for (std::size_t i = folded ? 1 : 0; i < finding.occurrences.size(); ++i) {
      const Unordered& sides = finding.occurrences[i];
      if (folded && cure_of(sides)) continue;
      waits_for(sides).insert(
          {sides.later, {home, sides.earlier, sides.later, {sides.earlier}, {sides.later_queue}}});
    }
    (folded ? findings[home].same_cause : findings).push_back(std::move(finding));
  }
}

}  // namespace accord::mock
