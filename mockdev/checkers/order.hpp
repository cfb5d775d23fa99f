// Happens-before, by vector clocks. It follows from the program's calls alone, not from the schedule.
//
// Commands lie on chains, each of which is totally ordered. What the host has seen finish comes before
// every later command, whichever thread saw it. What only a library's own wait has learned is merely known:
// its memory may be reused, but it orders nothing.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "checkers/clock.hpp"
#include "core/observer.hpp"

namespace accord::mock {

struct Point {
  Stamp stamp;
  std::uint64_t queue = 0;
  Clock after;  // what it follows on other chains
};

struct QueueOrder {
  Point fence;             // before every later command of the queue
  std::deque<Point> open;  // out of order: commands that the fence may not cover
};

// Things that end when the host sees a command finish.
template <class T>
using Agenda = std::multimap<Stamp, T>;

class Order {
 public:
  struct Placement {
    std::uint64_t queue;
    bool in_order, after_all, before_all;
  };

  Point place(QueueOrder& queue, const Placement& how, std::vector<const Point*>& named);
  void learn(const Point& point, Waiter waiter);
  void learn(const Clock& clock, Waiter waiter);

  bool seen(const Stamp& stamp) const { return chains_[stamp.chain].seen >= stamp.position; }
  bool known(const Stamp& stamp) const { return chains_[stamp.chain].known >= stamp.position; }
  bool before(const Stamp& stamp, const Point& later) const;

  // Moves into `chains` those of which the host has seen more since the last time.
  void take_advanced(std::vector<std::size_t>& chains);
  // The chain's first entry if the host has seen it, and otherwise the end.
  template <class T>
  typename Agenda<T>::iterator first_seen(Agenda<T>& agenda, std::size_t chain) const {
    const auto first = agenda.lower_bound({chain, 0});
    return first != agenda.end() && first->first.chain == chain && seen(first->first) ? first : agenda.end();
  }

 private:
  struct Chain {
    std::uint64_t tip = 0;
    std::uint64_t known = 0;
    std::uint64_t seen = 0;
    bool spare = false;
  };

  bool is_tip(const Point& point) const;
  std::size_t unused_chain();
  void learn(const Stamp& stamp, Waiter waiter);
  Point join(std::uint64_t queue, std::span<const Point* const> earlier);

  std::vector<Chain> chains_ = std::vector<Chain>(1);
  std::vector<std::size_t> spare_;
  std::vector<std::size_t> advanced_;
};

}  // namespace accord::mock
