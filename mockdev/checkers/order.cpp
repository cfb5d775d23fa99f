#include "checkers/order.hpp"

#include <algorithm>

namespace accord::mock {
namespace {

// Of an out-of-order queue that nobody waits for, older commands count as seen. That keeps memory flat.
constexpr std::size_t kMostOpen = 1024;

}  // namespace

bool Order::is_tip(const Point& point) const {
  return point.stamp.position > 0 && chains_[point.stamp.chain].tip == point.stamp.position;
}

// Any command may go on with a chain that the host has seen to its end.
std::size_t Order::unused_chain() {
  while (!spare_.empty()) {
    const std::size_t index = spare_.back();
    spare_.pop_back();
    chains_[index].spare = false;
    if (chains_[index].seen == chains_[index].tip) return index;
  }
  chains_.emplace_back();
  return chains_.size() - 1;
}

Point Order::join(std::uint64_t queue, std::span<const Point* const> earlier) {
  const auto own = std::find_if(earlier.begin(), earlier.end(),
                                [&](const Point* point) { return point->queue == queue && is_tip(*point); });
  const Point* previous = own != earlier.end() ? *own : nullptr;
  const std::size_t chain = previous != nullptr ? previous->stamp.chain : unused_chain();
  Point point{{chain, ++chains_[chain].tip}, queue, previous != nullptr ? previous->after : nullptr};
  if (std::all_of(earlier.begin(), earlier.end(),
                  [&](const Point* other) { return before(other->stamp, point); })) {
    return point;
  }

  auto stamps = std::make_shared<std::vector<Stamp>>();
  stamps->reserve(earlier.size());
  const auto add = [&](const Stamp& stamp) {
    if (stamp.chain != chain && !seen(stamp)) stamps->push_back(stamp);
  };
  for (const Point* other : earlier) {
    add(other->stamp);
    if (other->after) std::for_each(other->after->begin(), other->after->end(), add);
  }
  std::sort(stamps->begin(), stamps->end(), [](const Stamp& a, const Stamp& b) {
    return a.chain != b.chain ? a.chain < b.chain : a.position > b.position;
  });
  const auto same_chain = [](const Stamp& a, const Stamp& b) { return a.chain == b.chain; };
  stamps->erase(std::unique(stamps->begin(), stamps->end(), same_chain), stamps->end());
  point.after = std::move(stamps);
  return point;
}

Point Order::place(QueueOrder& queue, const Placement& how, std::vector<const Point*>& named) {
  named.push_back(&queue.fence);
  if (how.after_all) {
    for (const Point& open : queue.open) named.push_back(&open);
  }
  Point point = join(how.queue, named);
  if (how.in_order || how.before_all) queue.fence = point;
  if (how.in_order) return point;
  if (how.after_all) queue.open.clear();
  queue.open.push_back(point);
  while (!queue.open.empty() && (queue.open.size() > kMostOpen || seen(queue.open.front().stamp))) {
    see(queue.open.front());
    queue.open.pop_front();
  }
  return point;
}

void Order::see(const Stamp& stamp) {
  Chain& chain = chains_[stamp.chain];
  chain.seen = std::max(chain.seen, stamp.position);
  if (chain.seen < chain.tip || chain.spare) return;
  chain.spare = true;
  spare_.push_back(stamp.chain);
}

void Order::see(const Point& point) {
  if (seen(point.stamp)) return;
  see(point.stamp);
  if (!point.after) return;
  for (const Stamp& stamp : *point.after) see(stamp);
}

void Order::see_all(QueueOrder& queue) {
  see(queue.fence);
  for (const Point& point : queue.open) see(point);
  queue.open.clear();
}

bool Order::before(const Stamp& stamp, const Point& later) const {
  if (seen(stamp)) return true;
  if (stamp.chain == later.stamp.chain) return stamp.position <= later.stamp.position;
  if (!later.after) return false;
  const auto known =
      std::lower_bound(later.after->begin(), later.after->end(), stamp.chain,
                       [](const Stamp& entry, std::size_t chain) { return entry.chain < chain; });
  return known != later.after->end() && known->chain == stamp.chain && known->position >= stamp.position;
}

}  // namespace accord::mock
