// Runs the work-items of each group in turn. One runs until it returns or must wait, and only one that waits
// keeps a fiber, so a kernel without barriers needs a single one.
#pragma once

#include <boost/context/fiber.hpp>
#include <deque>

#include "exact/engine/checker.hpp"
#include "exact/engine/warp.hpp"

namespace accord::mock::exact {

class Scheduler {
 public:
  Scheduler(const Module& module, const Launch& launch, Checker& checker);

  void run_groups_from(std::size_t first);

  // For the running work-item.
  void barrier(unsigned site);
  void warp_operation(unsigned site, WarpOperation operation, std::uint64_t mask, unsigned position);
  // Lets the others run if it keeps coming back to one word, as it does when it waits for them.
  void polled(const void* address);

 private:
  using Fiber = boost::context::fiber;

  enum class State { ready, at_barrier, in_warp, returned };

  struct Item {
    Triple id{};
    State state = State::ready;
    unsigned site = 0;
    WarpOperation operation = WarpOperation::sync;
    std::uint64_t mask = 0;
    unsigned position = 0;  // 0 if it named the lanes that it waits for
    Fiber fiber;
    const char* frame = nullptr;  // where it waits
  };

  void run_group();
  Fiber work(std::span<const std::byte> stack);
  Fiber next_fiber();
  void enter(unsigned number);
  void wait();
  std::uint64_t lanes_waiting_with(unsigned number) const;
  void release_warp(unsigned number, std::uint64_t lanes);
  void release_hindmost();
  bool release_stalled();
  void report_absent(unsigned waiting, unsigned absent);

  const Launch& launch_;
  Checker& checker_;
  void (*entry_)(const void* const*);
  std::uint64_t* ids_;
  LaneOperands* operands_;
  std::size_t stack_size_;

  Triple corner_{};  // the global id of the group's first work-item
  unsigned current_ = 0, started_ = 0;
  std::deque<unsigned> ready_, polling_;
  const void* polled_ = nullptr;
  unsigned polls_ = 0;
  std::vector<LaneOperands> lanes_;
  std::vector<std::uint64_t> in_warp_;  // for each warp, the lanes in that state
  std::exception_ptr failure_;
  Fiber* left_ = nullptr;  // where to keep the fiber that has just passed control
  Fiber caller_, ended_;
  std::vector<Fiber> idle_;
  bool last_group_ = false;
  std::vector<Item> items_;
};

}  // namespace accord::mock::exact
