#include "exact/engine/scheduler.hpp"

#include <bit>
#include <boost/context/protected_fixedsize_stack.hpp>

namespace accord::mock::exact {
namespace {

using boost::context::stack_context;

// For the hooks, the C library and what a kernel spills, besides its private arrays.
constexpr std::size_t kStackReserve = 256 << 10;
constexpr unsigned kPollsBeforeYielding = 16;

// Mapping a stack takes longer than most work-items do, so stacks are kept. One launch runs at a time.
class StackPool {
 public:
  static stack_context take(std::size_t size) {
    std::vector<stack_context>& idle = spare();
    for (; !idle.empty() && idle.back().size < size; idle.pop_back())
      boost::context::protected_fixedsize_stack().deallocate(idle.back());
    if (idle.empty()) {
      // Tops that are whole pages apart would compete for the same lines of the cache.
      static std::size_t made = 0;
      const std::size_t stagger = made++ % 16 * 256;
      stack_context stack = boost::context::protected_fixedsize_stack(size + kPage).allocate();
      stack.sp = static_cast<char*>(stack.sp) - stagger;
      stack.size -= stagger;
      return stack;
    }
    const stack_context stack = idle.back();
    idle.pop_back();
    return stack;
  }

  static void deallocate(stack_context& stack) { spare().push_back(stack); }

 private:
  static std::vector<stack_context>& spare() {
    static auto& stacks = *new std::vector<stack_context>;
    return stacks;
  }
};

}  // namespace

Scheduler::Scheduler(const Module& module, const Launch& launch, Checker& checker)
    : launch_(launch),
      checker_(checker),
      entry_(reinterpret_cast<decltype(entry_)>(symbol_in(module, kEntrySymbol))),
      ids_(static_cast<std::uint64_t*>(symbol_in(module, kIdsSymbol))),
      operands_(static_cast<LaneOperands*>(symbol_in(module, kOperandsSymbol))),
      stack_size_(kStackReserve + module.description.private_memory),
      items_(launch.grid.local[0] * launch.grid.local[1] * launch.grid.local[2]) {
  const Grid& grid = launch.grid;
  for (std::size_t i = 0; i < 3; ++i) {
    ids_[kLocalSize + i] = grid.local[i];
    ids_[kGlobalSize + i] = grid.global[i];
    ids_[kGroupCount + i] = group_counts(grid)[i];
    ids_[kGlobalOffset + i] = grid.offset[i];
  }
  ids_[kDimensions] = grid.dimensions;
  ids_[kWarpSize] = launch.warp_size;
  for (std::size_t i = 0; i < items_.size(); ++i) items_[i].id = split_number(i, grid.local);
}

void Scheduler::run_groups_from(std::size_t first) {
  const Triple counts = group_counts(launch_.grid);
  for (std::size_t number = first; number < counts[0] * counts[1] * counts[2]; ++number) {
    const Triple group = split_number(number, counts);
    for (std::size_t i = 0; i < 3; ++i) {
      ids_[kGroupId + i] = group[i];
      corner_[i] = launch_.grid.offset[i] + group[i] * launch_.grid.local[i];
    }
    last_group_ = number + 1 == counts[0] * counts[1] * counts[2];
    run_group();
  }
}

void Scheduler::run_group() {
  checker_.spend(kItemCost * items_.size());
  checker_.start_group();
  started_ = 0;
  do {
    Fiber next = next_fiber();
    left_ = &caller_;
    Fiber last = std::move(next).resume();
    *left_ = std::move(last);
    if (failure_) std::rethrow_exception(failure_);
  } while (release_stalled());
}

void Scheduler::enter(unsigned number) {
  current_ = number;
  polled_ = nullptr;
  checker_.ordering.switch_to(number);
  for (std::size_t i = 0; i < 3; ++i) {
    ids_[kLocalId + i] = items_[number].id[i];
    ids_[kGlobalId + i] = corner_[i] + items_[number].id[i];
  }
  ids_[kLane] = number & (launch_.warp_size - 1);
}

// Control passes straight from one work-item to the next, and to the caller only when none can run.
Scheduler::Fiber Scheduler::next_fiber() {
  if (ready_.empty() && started_ < items_.size()) {
    if (!idle_.empty()) {
      Fiber worker = std::move(idle_.back());
      idle_.pop_back();
      return worker;
    }
    const stack_context stack = StackPool::take(stack_size_);
    return {std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack), StackPool(),
            [this, stack](Fiber&& previous) {
              *left_ = std::move(previous);
              return work({static_cast<const std::byte*>(stack.sp) - stack.size, stack.size});
            }};
  }
  std::deque<unsigned>& queue = ready_.empty() ? polling_ : ready_;
  if (queue.empty()) return std::move(caller_);
  enter(queue.front());
  queue.pop_front();
  return std::move(items_[current_].fiber);
}

Scheduler::Fiber Scheduler::work(std::span<const std::byte> stack) {
  Fiber next;
  try {
    for (;;) {
      checker_.stack = stack;
      while (started_ < items_.size()) {
        enter(started_++);
        items_[current_].state = State::ready;
        entry_(checker_.regions.arguments());
        items_[current_].state = State::returned;
      }
      Fiber following = next_fiber();
      if (last_group_) {
        next = std::move(following);
        break;
      }
      // Waiting for the next group costs less than ending, and starting anew.
      left_ = &idle_.emplace_back();
      Fiber previous = std::move(following).resume();
      *left_ = std::move(previous);
    }
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    next = std::move(caller_);
  }
  left_ = &ended_;
  return next;
}

void Scheduler::wait() {
  Item& item = items_[current_];
  const std::span<const std::byte> stack = checker_.stack;
  Fiber next = next_fiber();
  // It is the only one that can run.
  if (!next) return;
  left_ = &item.fiber;
  // A group's stacks do not fit the first cache, nor its table of pages.
  item.frame = static_cast<const char*>(__builtin_frame_address(0));
  if (!ready_.empty() && items_[ready_.front()].frame != nullptr) {
    for (int line = -3; line < 3; ++line) __builtin_prefetch(items_[ready_.front()].frame + 64 * line);
  }
  Fiber previous = std::move(next).resume();
  *left_ = std::move(previous);
  checker_.stack = stack;
}

void Scheduler::polled(const void* address) {
  polls_ = std::exchange(polled_, address) == address ? polls_ + 1 : 0;
  if (polls_ < kPollsBeforeYielding) return;
  polling_.push_back(current_);
  wait();
}

void Scheduler::barrier(unsigned site) {
  checker_.spend(kBarrierCost);
  items_[current_].state = State::at_barrier;
  items_[current_].site = site;
  wait();
}

std::uint64_t Scheduler::lanes_waiting_with(unsigned number) const {
  const unsigned first = number - number % launch_.warp_size;
  std::uint64_t lanes = 0;
  for (std::uint64_t rest = in_warp_[number / launch_.warp_size]; rest != 0; rest &= rest - 1) {
    const Item& other = items_[first + std::countr_zero(rest)];
    if (other.operation == items_[number].operation && other.mask == items_[number].mask &&
        other.position == items_[number].position)
      lanes |= rest & -rest;
  }
  return lanes;
}

void Scheduler::release_warp(unsigned number, std::uint64_t lanes) {
  const unsigned first = number - number % launch_.warp_size;
  if (items_[number].operation == WarpOperation::sync) checker_.ordering.sync_warp(first, lanes);
  if (items_[number].operation == WarpOperation::step) {
    checker_.ordering.step();
  } else {
    combine_lanes(items_[number].operation, {&lanes_[first], launch_.warp_size}, lanes);
  }
  in_warp_[number / launch_.warp_size] &= ~lanes;
  for (; lanes != 0; lanes &= lanes - 1) {
    items_[first + std::countr_zero(lanes)].state = State::ready;
    ready_.push_back(first + std::countr_zero(lanes));
  }
}

void Scheduler::warp_operation(unsigned site, WarpOperation operation, std::uint64_t mask,
                               unsigned position) {
  checker_.spend(kBarrierCost);
  const unsigned size = launch_.warp_size, me = current_;
  if (in_warp_.empty()) {
    in_warp_.resize((items_.size() + size - 1) / size);
    lanes_.resize(in_warp_.size() * size);
  }
  const std::uint64_t own = std::uint64_t{1} << me % size;
  Item& item = items_[me];
  item.state = State::in_warp;
  item.site = site;
  item.operation = operation;
  item.position = mask == 0 ? position : 0;
  if (mask == 0) mask = UINT64_MAX;
  item.mask =
      (mask | own) & UINT64_MAX >> (64 - std::min<std::size_t>(size, items_.size() - (me - me % size)));
  lanes_[me] = *operands_;
  const std::uint64_t waiting = in_warp_[me / size] |= own;
  if ((waiting & item.mask) == item.mask && lanes_waiting_with(me) == item.mask) release_warp(me, item.mask);
  wait();
  *operands_ = lanes_[me];
}

void Scheduler::report_absent(unsigned waiting, unsigned absent) {
  const auto mark = [this](unsigned number) {
    checker_.ordering.switch_to(number);
    return checker_.ordering.now(items_[number].site);
  };
  checker_.defects.add_divergence(mark(waiting), mark(absent), items_[absent].state == State::returned);
}

void Scheduler::release_hindmost() {
  for (std::size_t warp = 0; warp < in_warp_.size(); ++warp) {
    std::optional<unsigned> hindmost;
    for (std::uint64_t rest = in_warp_[warp]; rest != 0; rest &= rest - 1) {
      const unsigned number = warp * launch_.warp_size + std::countr_zero(rest);
      if (items_[number].position != 0 && (!hindmost || items_[number].position < items_[*hindmost].position))
        hindmost = number;
    }
    if (hindmost) release_warp(*hindmost, lanes_waiting_with(*hindmost));
  }
}

// No work-item can run. False if all have returned. Those that wait in vain are reported, and go on.
bool Scheduler::release_stalled() {
  const auto first_in = [this](State state) -> unsigned {
    return std::find_if(items_.begin(), items_.end(),
                        [state](const Item& item) { return item.state == state; }) -
           items_.begin();
  };
  // Lanes that have returned need not take part in a warp's operation.
  std::optional<std::pair<unsigned, unsigned>> stuck;
  for (unsigned number = 0; number < items_.size() && !in_warp_.empty(); ++number) {
    if (items_[number].state != State::in_warp || items_[number].position != 0) continue;
    const std::uint64_t lanes = lanes_waiting_with(number);
    std::optional<unsigned> absent;
    for (std::uint64_t rest = items_[number].mask & ~lanes; rest != 0; rest &= rest - 1) {
      const unsigned other = number - number % launch_.warp_size + std::countr_zero(rest);
      if (items_[other].state != State::returned && !absent) absent = other;
    }
    if (!absent) release_warp(number, lanes);
    if (absent && !stuck) stuck.emplace(number, *absent);
  }
  if (ready_.empty()) release_hindmost();
  if (stuck && ready_.empty()) {
    report_absent(stuck->first, stuck->second);
    release_warp(stuck->first, lanes_waiting_with(stuck->first));
  }
  if (!ready_.empty()) return true;

  const unsigned leader = first_in(State::at_barrier);
  if (leader == items_.size()) return false;
  for (unsigned number = 0; number < items_.size(); ++number) {
    Item& item = items_[number];
    const bool waits = item.state == State::at_barrier;
    if (waits ? item.site != items_[leader].site : !launch_.exit_passes_barriers)
      report_absent(leader, number);
    if (!waits) continue;
    item.state = State::ready;
    ready_.push_back(number);
  }
  checker_.ordering.pass_barrier();
  return true;
}

}  // namespace accord::mock::exact
