#include "checkers/shadow.hpp"

#include <algorithm>

namespace accord::mock {
namespace {

// A later kernel does not stand for an earlier one, since they may touch different parts of a buffer.
constexpr int kKernelsKeptPerChain = 8;
// Beyond this many ranges in flight, the lowest are dropped: a miss is better than unbounded memory.
constexpr std::size_t kMostSegments = 1 << 17;

void add_joined(std::vector<PastAccess>& list, PastAccess access, const std::byte* start,
                const std::byte* end) {
  for (auto known = list.rbegin(); known != list.rend() && known - list.rbegin() < 64; ++known) {
    if (known->operation != access.operation || known->write != access.write || known->end != start) continue;
    known->end = end;
    return;
  }
  access.start = start;
  access.end = end;
  list.push_back(std::move(access));
}

}  // namespace

bool Shadow::all_seen(const Segment& segment) const {
  return std::all_of(segment.accesses.begin(), segment.accesses.end(),
                     [this](const PastAccess& past) { return order_.seen(past.operation->point.stamp); });
}

Shadow::Segments::const_iterator Shadow::first_reaching(const std::byte* address) const {
  const auto after = segments_.upper_bound(address);
  return after != segments_.begin() && std::prev(after)->second.end > address ? std::prev(after) : after;
}

// Returns the first segment at or after the address.
Shadow::Segments::iterator Shadow::split_at(const std::byte* address) {
  const auto next = segments_.lower_bound(address);
  if (next == segments_.begin() || std::prev(next)->second.end <= address) return next;
  Segment& lower = std::prev(next)->second;
  const auto upper = segments_.emplace_hint(next, address, lower);
  lower.end = address;
  return upper;
}

void Shadow::update(Segments::iterator segment, const PastAccess& access,
                    std::vector<PastAccess>& conflicts) {
  const Point& point = access.operation->point;
  std::vector<PastAccess>& accesses = segment->second.accesses;
  int kernels = 0;
  for (std::size_t newest = accesses.size(); newest > 0; --newest) {
    PastAccess* past = &accesses[newest - 1];
    const Stamp& stamp = past->operation->point.stamp;
    if (!order_.before(stamp, point)) {
      if (past->write || access.write) add_joined(conflicts, *past, segment->first, segment->second.end);
      continue;
    }
    // Whatever races with the earlier access also races with one that covers it and comes after it.
    const bool covered = access.exact && (access.write || !past->write);
    const bool crowded =
        !past->exact && stamp.chain == point.stamp.chain && ++kernels >= kKernelsKeptPerChain;
    if (covered || crowded || order_.seen(stamp)) past->operation.reset();
  }
  std::erase_if(accesses, [](const PastAccess& past) { return !past.operation; });
  accesses.push_back(access);
}

void Shadow::add(const OperationPtr& operation, const Access& access, std::vector<PastAccess>& conflicts) {
  const std::byte* at = access.data;
  const std::byte* end = at + access.size;
  const PastAccess record{operation, access.write, access.exact, access.by_pointer};
  if (const auto same = segments_.find(at); same != segments_.end() && same->second.end == end) {
    return update(same, record, conflicts);
  }
  if (segments_.size() >= sweep_at_) {
    std::erase_if(segments_, [this](const auto& entry) { return all_seen(entry.second); });
    while (segments_.size() > kMostSegments) segments_.erase(segments_.begin());
    sweep_at_ = std::max<std::size_t>(1024, 2 * segments_.size());
  }
  split_at(end);
  for (auto next = split_at(at); at < end; ++next) {
    // Dropping what is over lets the pieces of a range grow together again.
    while (next != segments_.end() && next->first < end && all_seen(next->second))
      next = segments_.erase(next);
    if (next == segments_.end() || next->first > at) {
      next = segments_.emplace_hint(next, at,
                                    Segment{next == segments_.end() ? end : std::min(next->first, end), {}});
    }
    update(next, record, conflicts);
    at = next->second.end;
  }
}

std::vector<PastAccess> Shadow::unseen(const std::byte* start, const std::byte* end) const {
  std::vector<PastAccess> found;
  for (auto segment = first_reaching(start); segment != segments_.end() && segment->first < end; ++segment) {
    for (const PastAccess& past : segment->second.accesses) {
      if (order_.seen(past.operation->point.stamp)) continue;
      add_joined(found, past, std::max(start, segment->first), std::min(end, segment->second.end));
    }
  }
  return found;
}

bool Shadow::busy(const std::byte* start, const std::byte* end, bool writes_only) const {
  for (auto segment = first_reaching(start); segment != segments_.end() && segment->first < end; ++segment) {
    for (const PastAccess& past : segment->second.accesses) {
      if ((past.write || !writes_only) && !order_.seen(past.operation->point.stamp)) return true;
    }
  }
  return false;
}

void Shadow::forget(const std::byte* start, const std::byte* end) {
  const auto last = split_at(end);
  segments_.erase(split_at(start), last);
}

}  // namespace accord::mock
