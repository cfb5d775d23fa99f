// Pool: the tiers' sizes and counters.
#include "pager.hpp"

namespace accord::paged {

using namespace detail;

namespace {

Counters counters_of(Pager& pager) {
  const std::lock_guard lock(pager.mutex);
  return pager.counters;
}

}  // namespace

Pool::Pool(const Config& config) : pager_(std::make_shared<Pager>(config)) {}

std::size_t Pool::capacity(Tier tier) const { return pager_->tiers().capacity(tier); }

std::size_t Pool::used(Tier tier) const {
  const std::lock_guard lock(pager_->mutex);
  return pager_->used(tier);
}

Moved Pool::moved(Route route, std::optional<Reason> reason) const {
  const Counters counters = counters_of(*pager_);
  if (reason) return counters.moved[route][*reason];
  Moved sum;
  for (const Moved& moved : counters.moved[route]) sum = {sum.pages + moved.pages, sum.bytes + moved.bytes};
  return sum;
}

std::uint64_t Pool::hits() const { return counters_of(*pager_).hits; }

std::uint64_t Pool::evictions(Tier tier) const { return counters_of(*pager_).evictions[tier]; }

std::uint64_t Pool::failures() const { return counters_of(*pager_).failures; }

std::string Pool::report() const {
  const char* const routes[] = {"upload", "download", "file read", "file write"};
  const char* const reasons[] = {"view", "prefetch", "pin", "copy", "flush", "evict", "capacity"};
  const Counters counters = counters_of(*pager_);
  std::string lines;
  for (std::size_t route = 0; route < std::size(routes); ++route) {
    for (std::size_t reason = 0; reason < std::size(reasons); ++reason) {
      const Moved& moved = counters.moved.at(route).at(reason);
      if (moved.pages == 0) continue;
      lines += text(routes[route], " for ", reasons[reason], ": ", moved.pages, " pages, ", moved.bytes,
                    " bytes\n");
    }
  }
  const auto add = [&](const char* name, std::uint64_t count) {
    if (count > 0) lines += text(name, ": ", count, "\n");
  };
  add("hits", counters.hits);
  add("evictions from the device", counters.evictions[Tier::device]);
  add("evictions from the host", counters.evictions[Tier::host]);
  add("failures", counters.failures);
  return lines;
}

}  // namespace accord::paged
