// Vector clocks that share their structure. As plain vectors, those of n queues that wait for each other in
// turn would take n² entries.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>

namespace accord::mock {

struct Stamp {
  std::size_t chain = 0;
  std::uint64_t position = 0;  // 0 is before everything

  auto operator<=>(const Stamp&) const = default;  // NOLINT(modernize-use-nullptr): it compares with 0
};

// Null is the empty clock. The nodes are numbered as in a heap, and each has the entry of that chain.
struct ClockNode;
using Clock = std::shared_ptr<const ClockNode>;

struct ClockNode {
  static constexpr std::size_t kChildren = 4;

  Stamp stamp;
  std::array<Clock, kChildren> children = {};
  // Whether all stamps from here down are known to be over, and seen by the caller. See Order.
  mutable bool known = false, seen = false;
};

bool covers(const Clock& clock, const Stamp& stamp);
Clock with_stamp(const Clock& clock, const Stamp& stamp);
// It may leave out what has been seen.
Clock merged(const Clock& a, const Clock& b);

}  // namespace accord::mock
