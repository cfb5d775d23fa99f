#include "checkers/clock.hpp"

#include <algorithm>

namespace accord::mock {
namespace {

constexpr std::size_t kChildren = ClockNode::kChildren;

// The child of node `at` on the way down to the chain's node.
std::size_t child_towards(std::size_t at, std::size_t chain) {
  while ((chain - 1) / kChildren != at) chain = (chain - 1) / kChildren;
  return chain;
}

Clock with_stamp_below(const Clock& node, std::size_t at, const Stamp& stamp) {
  ClockNode copy = node ? ClockNode{node->stamp, node->children} : ClockNode{{at, 0}};
  if (at == stamp.chain) {
    copy.stamp = std::max(copy.stamp, stamp);
  } else {
    const std::size_t next = child_towards(at, stamp.chain);
    Clock& child = copy.children[(next - 1) % kChildren];
    child = with_stamp_below(child, next, stamp);
  }
  return std::make_shared<ClockNode>(std::move(copy));
}

}  // namespace

bool covers(const Clock& clock, const Stamp& stamp) {
  const ClockNode* node = clock.get();
  while (node != nullptr && node->stamp.chain != stamp.chain) {
    node = node->children[(child_towards(node->stamp.chain, stamp.chain) - 1) % kChildren].get();
  }
  return node != nullptr && node->stamp.position >= stamp.position;
}

Clock with_stamp(const Clock& clock, const Stamp& stamp) { return with_stamp_below(clock, 0, stamp); }

Clock merged(const Clock& a, const Clock& b) {
  if (a == b || !b || b->seen) return a;
  if (!a || a->seen) return b;
  ClockNode both{std::max(a->stamp, b->stamp)};
  for (std::size_t i = 0; i < kChildren; ++i) both.children[i] = merged(a->children[i], b->children[i]);
  // Of two equal nodes every merge keeps the same one, so that the next finds them identical at a glance.
  for (const Clock* node : {&std::min(a, b), &std::max(a, b)}) {
    if (both.stamp == (*node)->stamp && both.children == (*node)->children) return *node;
  }
  return std::make_shared<ClockNode>(std::move(both));
}

}  // namespace accord::mock
