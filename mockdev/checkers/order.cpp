#include "checkers/order.hpp"

#include <algorithm>

namespace accord::mock {
namespace {

// Of an out-of-order queue that nobody waits for, older commands count as seen. That keeps memory flat.
constexpr std::size_t kMaxOpen = 1024;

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
  for (const Point* other : earlier) {
    if (!before(other->stamp, point))
      point.after = with_stamp(merged(point.after, other->after), other->stamp);
  }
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
  while (!queue.open.empty() && (queue.open.size() > kMaxOpen || seen(queue.open.front().stamp))) {
    learn(queue.open.front(), Waiter::caller);
    queue.open.pop_front();
  }
  return point;
}

void Order::learn(const Stamp& stamp, Waiter waiter) {
  Chain& chain = chains_[stamp.chain];
  chain.known = std::max(chain.known, stamp.position);
  if (waiter == Waiter::library || chain.seen >= stamp.position) return;
  chain.seen = stamp.position;
  advanced_.push_back(stamp.chain);
  if (chain.seen < chain.tip || chain.spare) return;
  chain.spare = true;
  spare_.push_back(stamp.chain);
}

void Order::learn(const Clock& clock, Waiter waiter) {
  if (!clock || clock->seen || (clock->known && waiter == Waiter::library)) return;
  (waiter == Waiter::library ? clock->known : clock->seen) = true;
  learn(clock->stamp, waiter);
  for (const Clock& child : clock->children) learn(child, waiter);
}

void Order::learn(const Point& point, Waiter waiter) {
  learn(point.stamp, waiter);
  learn(point.after, waiter);
}

void Order::take_advanced(std::vector<std::size_t>& chains) {
  chains.clear();
  chains.swap(advanced_);
}

bool Order::before(const Stamp& stamp, const Point& later) const {
  if (seen(stamp)) return true;
  return stamp.chain == later.stamp.chain ? stamp.position <= later.stamp.position
                                          : covers(later.after, stamp);
}

}  // namespace accord::mock
