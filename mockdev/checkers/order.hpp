// Happens-before, by vector clocks. It follows from the program's calls alone, not from the schedule.
//
// Commands lie on chains, each of which is totally ordered. What the host has seen finish comes before
// every later command, whichever thread saw it, so a clock lists only what the host has not seen.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

namespace accord::mock {

struct Stamp {
  std::size_t chain = 0;
  std::uint64_t position = 0;  // 0 is before everything
};

struct Point {
  Stamp stamp;
  std::uint64_t queue = 0;
  std::shared_ptr<const std::vector<Stamp>> after;  // on other chains, sorted; may be null
};

struct QueueOrder {
  Point fence;             // before every later command of the queue
  std::deque<Point> open;  // out of order: commands that the fence may not cover
};

class Order {
 public:
  struct Placement {
    std::uint64_t queue;
    bool in_order, after_all, before_all;
  };

  Point place(QueueOrder& queue, const Placement& how, std::vector<const Point*>& named);
  void see(const Point& point);
  void see_all(QueueOrder& queue);

  bool seen(const Stamp& stamp) const { return chains_[stamp.chain].seen >= stamp.position; }
  bool before(const Stamp& stamp, const Point& later) const;

 private:
  struct Chain {
    std::uint64_t tip = 0;
    std::uint64_t seen = 0;
    bool spare = false;
  };

  bool is_tip(const Point& point) const;
  std::size_t unused_chain();
  void see(const Stamp& stamp);
  Point join(std::uint64_t queue, std::span<const Point* const> earlier);

  std::vector<Chain> chains_ = std::vector<Chain>(1);
  std::vector<std::size_t> spare_;
};

}  // namespace accord::mock
