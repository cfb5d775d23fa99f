// Decides where pages are, and moves them.
//
// One rule keeps data safe: a copy counts only once the host has seen its transfer succeed, and the last copy
// that counts is never dropped. A page with no such copy has never been written, and is all zeros.
#pragma once

#include <list>
#include <mutex>
#include <span>

#include "tiers.hpp"

namespace accord::paged::detail {

struct Page {
  struct Copy {
    std::optional<std::size_t> slot;
    bool valid = false;
    std::size_t holds = 0;  ///< Views and pins, which keep the slot.
    std::size_t pins = 0;
    std::list<Page*>::iterator age;
  };
  /// A view that is open, or the work of one that has ended. The host's stream is null.
  struct Use {
    void* stream;
    bool writes;
    Handle event;
  };

  bool changed_on_device() const {
    return in[Tier::device].valid && !in[Tier::host].valid && !in[Tier::file].valid;
  }
  bool blank() const { return !in[Tier::device].valid && !in[Tier::host].valid && !in[Tier::file].valid; }
  void keep_only(Tier tier) {
    for (Copy& copy : in) copy.valid = &copy == &in[tier];
    overwritten_in.reset();
  }

  std::size_t bytes = 0;
  /// Where an open view is filling a slot that does not count yet, so that the old values can still stand.
  std::optional<Tier> overwritten_in;
  Per<Tier, Copy, 3> in{};
  Handle transfer;  ///< The event behind the one transfer that may be under way.
  Tier target = Tier::device;
  std::vector<Use> views, work;
};

struct Counters {
  Per<Route, Per<Reason, Moved, 7>, 4> moved{};
  Per<Tier, std::uint64_t, 3> evictions{};
  std::uint64_t hits = 0, failures = 0;
};

/// Callers lock the mutex.
class Pager {
 public:
  explicit Pager(const Config& config);

  const Tiers& tiers() const { return tiers_; }
  cl_context context() const { return context_; }
  std::size_t used(Tier tier) const { return shelves_[tier].by_age.size(); }

  /// Promises room in the lowest tier to a new vector.
  void admit(std::size_t pages);
  void retire(std::span<Page> pages) noexcept;

  /// Keeps pages from being evicted, or refuses if they do not fit beside those that are held already.
  void hold(std::span<Page> pages, Tier tier);
  void unhold(std::span<Page> pages, Tier tier) noexcept;

  /// Gives the page a slot, and makes it the most recently used.
  void reserve(Page& page, Tier tier);
  /// The same, and starts to bring its data. False if there was no need.
  bool fetch(Page& page, Tier tier, Reason reason);
  /// Waits for the page's transfer, if it has one.
  void settle(Page& page);
  /// Copies the page to the file, unless that has it.
  void save(Page& page, Reason reason);
  void evict(Page& page, Tier tier, Reason reason);

  std::mutex mutex;
  Counters counters;

 private:
  struct Shelf {
    std::list<Page*> by_age;
    std::vector<std::size_t> free_slots;
    std::size_t held = 0;
    Handle stream;  ///< For transfers to this tier.
    std::list<Page*> arriving;
  };

  void start_transfer(Page& page, Tier target, Reason reason);
  void abandon_transfers(Tier target) noexcept;
  void use_file(Page& page, Route route, Reason reason);
  void free_slot(Page& page, Tier tier);
  void count(const Page& page, Route route, Reason reason);

  Tiers tiers_;
  Per<Tier, Shelf, 3> shelves_{};
  cl_context context_ = nullptr;
  std::size_t admitted_ = 0;
};

}  // namespace accord::paged::detail
