// Which earlier accesses of a launch nothing orders before the running work-item. Work-groups run one after
// another, and so do the stretches between a group's barriers, so one clock tells nearly all.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "exact/launch.hpp"

namespace accord::mock::exact {

// An access: when, by which work-item of the group that ran then, and at which site.
struct Mark {
  std::uint32_t time = 0;  // 0 if there was none
  std::uint16_t item = 0;
  std::uint16_t site = 0;
};

class Ordering {
 public:
  Ordering(std::size_t group_size, unsigned warp_size) : warp_size_(warp_size), items_(group_size) {}

  void start_group();
  void switch_to(unsigned item) { item_ = item; }
  // Of all memory, whatever its flags. PyOpenCL and clFFT rely on that.
  void pass_barrier();
  // `first` is the warp's first work-item.
  void sync_warp(unsigned first, std::uint64_t lanes);
  void fence();
  // Lanes in step go on to their next access.
  void step() { tick(); }
  // A fence and then an atomic write publish what came before, to those that read that word atomically.
  void atomic(const void* address, bool writes) {
    if (releasing_) synchronise_through(address, writes);
  }

  Mark now(unsigned site) const { return {clock_, item_, static_cast<std::uint16_t>(site)}; }
  std::size_t group_of(Mark mark) const;

  // By groups and barriers alone, which is all that there is unless may_be_synchronised() holds.
  [[gnu::always_inline]] bool apart(Mark mark, bool local) const {
    return mark.time >= last_barrier_ ? mark.item != item_ : !local && mark.time - 1 < group_start_ - 1;
  }
  bool may_be_synchronised(Mark mark) const { return mark.time < last_synchronisation_; }
  bool concurrent(Mark mark, bool local) const {
    return apart(mark, local) && !(may_be_synchronised(mark) && ordered_otherwise(mark));
  }
  // Concurrent, or this work-item's own since the last barrier.
  bool recent(Mark mark, bool local) const {
    return mark.time < group_start_ ? mark.time != 0 && !local : mark.time >= last_barrier_;
  }
  bool in_own_warp(Mark mark) const {
    return mark.time >= group_start_ && mark.item / warp_size_ == item_ / warp_size_;
  }

 private:
  using Times = std::unordered_map<const void*, std::uint32_t>;

  struct ItemClocks {
    std::uint32_t fenced = 0;
    std::vector<std::uint32_t> synced;  // with each lane of its warp
    Times acquired;
  };
  struct Release {
    const void* address;
    std::uint32_t covers_before, at;
  };

  std::uint32_t tick();
  void synchronise_through(const void* address, bool writes);
  bool ordered_otherwise(Mark mark) const;

  std::uint32_t clock_ = 0;
  std::uint16_t item_ = 0;
  std::uint32_t group_start_ = 0, last_barrier_ = 0;
  // Of a warp or through an atomic word. 0 while barriers order all that those do.
  std::uint32_t last_synchronisation_ = 0;
  bool releasing_ = false;

  unsigned warp_size_;
  std::vector<std::uint32_t> group_starts_;
  std::vector<ItemClocks> items_;
  Times group_acquired_;  // by any of its work-items, before a barrier
  std::unordered_set<const void*> signals_;
  std::unordered_map<std::uint64_t, std::vector<Release>> releases_;  // by group, and item or kWholeGroup
};

}  // namespace accord::mock::exact
