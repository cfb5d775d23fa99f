#include "cuda/runtime/unpromised.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/annotations.hpp"
#include "host/machine.hpp"
#include "host/waiting.hpp"

namespace accord::mock::cuda {
namespace {

// Of each kind. A finding about what is older stays an error.
constexpr std::size_t kMaxExcuses = 1 << 16;

struct Wait {
  std::uint64_t queue, last;  // it covered that queue's commands up to this one
  std::uint64_t moment;       // the id of the latest command of any queue
  const char* call;
};

struct Excuses {
  std::deque<Wait> waits;
  std::deque<std::uint64_t> staged;  // in rising order
};

// Why real drivers get this right, or empty. The first step is the earlier of the two.
std::string excuse_for(const Excuses& excuses, const Finding& finding) {
  if (!finding.id.starts_with("HAZARD-") || finding.steps.empty()) return "";
  const Finding::Step& first = finding.steps[0];
  const bool against_host = finding.steps.size() < 2 || finding.steps[1].queue == 0;
  if (against_host && std::ranges::binary_search(excuses.staged, first.sequence))
    return fmt::format("{} copies a pageable source aside before it returns", first.call);
  const std::uint64_t second = against_host ? UINT64_MAX : finding.steps[1].sequence;
  const auto since = std::ranges::lower_bound(excuses.waits, first.sequence, {}, &Wait::moment);
  const auto wait = std::find_if(since, excuses.waits.end(), [&](const Wait& w) {
    return w.queue == first.queue && w.last >= first.sequence && w.moment < second;
  });
  return wait != excuses.waits.end() ? fmt::format("{} waits for the first", wait->call) : "";
}

Excuses& excuses() {
  static Excuses& all = *[] {
    auto* made = new Excuses;
    machine().journal.set_reviser([made](Finding& finding) {
      const std::string excuse = excuse_for(*made, finding);
      if (excuse.empty()) return;
      finding.level = Level::warning;
      finding.details.push_back(
          fmt::format("Today's drivers get this right, because {}. That is not promised.", excuse));
    });
    return made;
  }();
  return all;
}

}  // namespace

void wait_without_promise(std::span<const CommandPtr> commands) {
  std::deque<Wait>& waits = excuses().waits;
  for (const CommandPtr& command : commands) {
    if (waits.size() == kMaxExcuses) waits.pop_front();
    waits.push_back({command->queue->id, command->id, machine().simulator.accepted(), current_call()});
  }
  begin_own_waits();
  wait_for(commands);
  end_own_waits();
  for (Observer* observer : machine().observers) observer->waited_by_chance();
}

void announce_staging(const std::byte* source, std::size_t size) {
  for (Observer* observer : machine().observers) observer->staging(source, size);
}

void mark_staged_without_promise(const Command& upload) {
  std::deque<std::uint64_t>& staged = excuses().staged;
  if (staged.size() == kMaxExcuses) staged.pop_front();
  staged.push_back(upload.id);
}

}  // namespace accord::mock::cuda
