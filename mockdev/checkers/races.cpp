#include "checkers/races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checkers/trap.hpp"

namespace accord::mock {
namespace {

enum class Overlap { none, possible, certain };

struct Race {
  Overlap overlap = Overlap::none;
  bool earlier_writes = false, later_writes = false;
  const std::byte* start = nullptr;
  const std::byte* end = nullptr;
};

// What one side does in one page.
struct PageUse {
  bool touches, writes;
  const Footprint::Touch* known;  // null if it touches every byte of the shared range
};

const Footprint* footprint_in(const PastAccess& side, const StorageHistory* storage) {
  for (const Footprint& footprint : side.operation->footprints) {
    if (storage != nullptr && footprint.storage == storage->id) return &footprint;
  }
  return nullptr;
}

PageUse use_of(const PastAccess& side, const Footprint* footprint, const std::byte* page) {
  if (footprint == nullptr) return {true, side.write, nullptr};
  const auto touch = footprint->pages.find(page);
  if (touch == footprint->pages.end()) return {false, false, nullptr};
  return {true, touch->second.written != nullptr, &touch->second};
}

// Whether a byte is known that both touch and that one writes.
bool proven(const Suspicion& s, const std::byte* page, const PageUse& a, const PageUse& b) {
  if (a.known != nullptr && b.known != nullptr) {
    if (a.writes && b.writes && s.earlier.operation->atomic && s.later.operation->atomic) return false;
    const auto hits = [](const Footprint::Touch& x, const Footprint::Touch& y) {
      return x.written != nullptr && (x.written == y.first || x.written == y.written);
    };
    return hits(*a.known, *b.known) || hits(*b.known, *a.known);
  }
  const Footprint::Touch& kernel = *(a.known != nullptr ? a : b).known;
  const auto shared = [&s](const std::byte* byte) { return byte >= s.earlier.start && byte < s.earlier.end; };
  // A page that the transfer covers needs no other proof: the kernel's byte lies in it.
  return shared(kernel.written) || ((a.known != nullptr ? b : a).writes && shared(kernel.first)) ||
         (shared(page) && shared(page + page_size() - 1));
}

Race race_in(const Suspicion& s) {
  const bool exact = s.earlier.exact && s.later.exact;
  const Race declared{exact ? Overlap::certain : Overlap::possible, s.earlier.write, s.later.write,
                      s.earlier.start, s.earlier.end};
  const Footprint* first = s.earlier.exact ? nullptr : footprint_in(s.earlier, s.storage.get());
  const Footprint* second = s.later.exact ? nullptr : footprint_in(s.later, s.storage.get());
  if (exact || (!s.earlier.exact && first == nullptr) || (!s.later.exact && second == nullptr))
    return declared;

  Race race;
  for (const auto& entry : (first != nullptr ? first : second)->pages) {
    const std::byte* page = entry.first;
    const std::byte* start = std::max(page, s.earlier.start);
    const std::byte* end = std::min(page + page_size(), s.earlier.end);
    const PageUse a = use_of(s.earlier, first, page);
    const PageUse b = use_of(s.later, second, page);
    if (start >= end || !a.touches || !b.touches || !(a.writes || b.writes)) continue;
    const Overlap overlap = proven(s, page, a, b) ? Overlap::certain : Overlap::possible;
    if (overlap > race.overlap) race = {overlap, a.writes, b.writes, start, end};
    if (overlap == race.overlap && start == race.end) race.end = end;
  }
  const bool complete = (first == nullptr || first->complete) && (second == nullptr || second->complete);
  return race.overlap == Overlap::none && !complete ? declared : race;
}

void report_race(Journal& journal, const Suspicion& s) {
  const Race race = race_in(s);
  if (race.overlap == Overlap::none) return;
  const Operation& earlier = *s.earlier.operation;
  const Operation& later = *s.later.operation;
  const char* first = race.earlier_writes ? "write" : "read";
  Finding finding = finding_about(fmt::format("HAZARD-{}-AFTER-{}", race.later_writes ? "WRITE" : "READ",
                                              race.earlier_writes ? "WRITE" : "READ"),
                                  s.storage.get(), race.start, race.end,
                                  {earlier.step(first), later.step(race.later_writes ? "write" : "read")});
  finding.cure =
      earlier.queue == later.queue
          ? "Nothing orders them. Put a barrier between them, or the first's event in the second's wait list."
          : fmt::format(
                "Nothing orders them. Record an event after the {} on queue {}, and have queue {} wait for "
                "it.",
                first, earlier.queue, later.queue);
  if (race.overlap == Overlap::possible) {
    finding.level = Level::warning;
    finding.message = "possibly " + finding.message;
    finding.details = {"They may touch different bytes, or update them atomically."};
  }
  journal.report(finding);
}

bool awaits_footprint(const PastAccess& side) { return side.operation->kernel && !side.operation->applied; }

}  // namespace

void suspect_race(Journal& journal, const PastAccess& earlier, const OperationPtr& operation,
                  const Access& access) {
  if (earlier.operation->muted || operation->muted) return;
  const auto suspicion = std::make_shared<Suspicion>(Suspicion{
      earlier,
      {operation, access.write, access.exact, access.by_pointer},
      access.storage != nullptr ? std::static_pointer_cast<StorageHistory>(access.storage->checker_state)
                                : nullptr});
  if (suspicion->storage && (earlier.operation->kernel || operation->kernel))
    suspicion->storage->contested = true;
  if (awaits_footprint(suspicion->later)) {
    operation->suspicions.push_back(suspicion);
  } else if (awaits_footprint(earlier)) {
    earlier.operation->suspicions.push_back(suspicion);
  } else {
    report_race(journal, *suspicion);
  }
}

void settle_suspicions(Journal& journal, Operation& operation) {
  for (const std::shared_ptr<Suspicion>& suspicion : std::exchange(operation.suspicions, {})) {
    if (awaits_footprint(suspicion->earlier)) {
      suspicion->earlier.operation->suspicions.push_back(suspicion);
    } else {
      report_race(journal, *suspicion);
    }
  }
}

}  // namespace accord::mock
