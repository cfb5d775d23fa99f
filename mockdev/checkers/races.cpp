#include "checkers/races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace accord::mock {
namespace {

using exact::ByteSet;
using exact::Touched;

struct Race {
  ByteSet::Range bytes;
  bool earlier_writes, later_writes;
};

// Atomic operations race only with plain accesses, and an atomic read only with a plain write.
std::optional<Race> race_between(const Touched& earlier, const Touched& later, ByteSet::Range within) {
  using Kind = ByteSet Touched::*;
  constexpr Kind kRead = &Touched::read, kWritten = &Touched::written, kPeeked = &Touched::peeked,
                 kUpdated = &Touched::updated;
  constexpr std::array<std::pair<Kind, Kind>, 9> kConflicts = {{{kWritten, kWritten},
                                                                {kWritten, kUpdated},
                                                                {kUpdated, kWritten},
                                                                {kWritten, kRead},
                                                                {kWritten, kPeeked},
                                                                {kUpdated, kRead},
                                                                {kRead, kWritten},
                                                                {kPeeked, kWritten},
                                                                {kRead, kUpdated}}};
  const auto writes = [](Kind kind) { return kind == kWritten || kind == kUpdated; };
  for (const auto& [first, second] : kConflicts) {
    const ByteSet::Range shared = (earlier.*first).first_run_shared_with(later.*second, within);
    if (!shared.empty()) return Race{shared, writes(first), writes(second)};
  }
  return std::nullopt;
}

// Null if only the command's own word is known.
const Footprint* observed(const PastAccess& side, const std::byte* address) {
  for (const Footprint& footprint : side.operation->footprints) {
    if (address >= footprint.data && address < footprint.data + footprint.size) return &footprint;
  }
  return nullptr;
}

Footprint declared(const PastAccess& side, ByteSet::Range range) {
  Footprint footprint;
  Touched& touched = side.exact ? footprint.surely : footprint.perhaps;
  (side.write ? touched.written : touched.read).add(range);
  return footprint;
}

void report_race(Journal& journal, const Suspicion& s) {
  const Footprint* first = observed(s.earlier, s.earlier.start);
  const Footprint* second = observed(s.later, s.earlier.start);
  const auto untouched = [](const PastAccess& side, const Footprint* footprint) {
    return side.operation->kernel && footprint == nullptr && !side.operation->ran_fast;
  };
  if (untouched(s.earlier, first) || untouched(s.later, second)) return;
  const std::byte* base = first != nullptr ? first->data : second != nullptr ? second->data : s.earlier.start;
  // Two buffers may lie in one array of the program's.
  if (second != nullptr && second->data != base) second = nullptr;
  const ByteSet::Range range{static_cast<std::size_t>(s.earlier.start - base),
                             static_cast<std::size_t>(s.earlier.end - base)};
  std::array<Footprint, 2> words;
  const Footprint& a = first != nullptr ? *first : words[0] = declared(s.earlier, range);
  const Footprint& b = second != nullptr ? *second : words[1] = declared(s.later, range);

  std::optional<Race> race = race_between(a.surely, b.surely, range);
  const bool certain = race.has_value();
  if (!a.whole() || !b.whole()) {
    // Of each page only a byte is sure, so this also gives a sure race its extent.
    race = race_between(
        a.whole() ? a.surely : a.perhaps, b.whole() ? b.surely : b.perhaps,
        {certain ? std::max(range.start, race->bytes.start / ByteSet::kPage * ByteSet::kPage) : range.start,
         range.end});
  }
  if (!race) return;
  const CommandSummary& earlier = *s.earlier.operation;
  const CommandSummary& later = *s.later.operation;
  const char* role = race->earlier_writes ? "write" : "read";
  Finding finding = finding_about(fmt::format("HAZARD-{}-AFTER-{}", race->later_writes ? "WRITE" : "READ",
                                              race->earlier_writes ? "WRITE" : "READ"),
                                  s.storage.get(), base + race->bytes.start, base + race->bytes.end,
                                  {earlier.step(role), later.step(race->later_writes ? "write" : "read")});
  finding.cure =
      earlier.queue == later.queue
          ? "Nothing orders them. Put a barrier between them, or the first's event in the second's wait list."
          : fmt::format("Nothing orders them. Record an event after the {} on {}, and have {} wait for it.",
                        role, earlier.queue_label(), later.queue_label());
  if (!certain) {
    finding.level = Level::warning;
    finding.message = "possibly " + finding.message;
    finding.details = {"They may touch different bytes, or update them atomically."};
    if (earlier.ran_fast || later.ran_fast) finding.details.back() += " --kernels exact tells.";
  }
  journal.report(finding);
}

bool awaits_footprint(const PastAccess& side) { return side.operation->kernel && !side.operation->applied; }

}  // namespace

void suspect_race(Journal& journal, const PastAccess& earlier, const CommandSummaryPtr& operation,
                  const Access& access) {
  StorageHistory* history = access.storage != nullptr ? &history_of(*access.storage) : nullptr;
  // A read that comes too early is one mistake, and not also a read of unwritten bytes.
  if (history != nullptr && (access.write || !earlier.operation->applied))
    history->defined.add(history->offsets_of(earlier.start, earlier.end - earlier.start));
  if (earlier.operation->muted || operation->muted) return;
  const auto suspicion = std::make_shared<Suspicion>(Suspicion{
      earlier, {operation, access.write, access.exact, access.by_pointer}, shared_history(access.storage)});
  earlier.operation->in_doubt = operation->in_doubt = true;
  if (history != nullptr && earlier.operation->ran_fast) history->contested = true;
  if (awaits_footprint(suspicion->later)) {
    operation->suspicions.push_back(suspicion);
  } else if (awaits_footprint(earlier)) {
    earlier.operation->suspicions.push_back(suspicion);
  } else {
    report_race(journal, *suspicion);
  }
}

void settle_suspicions(Journal& journal, CommandSummary& operation) {
  for (const std::shared_ptr<Suspicion>& suspicion : std::exchange(operation.suspicions, {})) {
    if (awaits_footprint(suspicion->earlier)) {
      suspicion->earlier.operation->suspicions.push_back(suspicion);
    } else {
      report_race(journal, *suspicion);
    }
  }
}

}  // namespace accord::mock
