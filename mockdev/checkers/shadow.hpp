// For each range of addresses, the accesses that the host has not yet seen finish. Device memory has host
// addresses here, so one shadow serves device, pinned and pageable memory.
#pragma once

#include <boost/container/small_vector.hpp>

#include "checkers/command_summary.hpp"

namespace accord::mock {

struct PastAccess {
  CommandSummaryPtr operation;
  bool write, exact, by_pointer;
  const std::byte* start = nullptr;
  const std::byte* end = nullptr;
};

class Shadow {
 public:
  explicit Shadow(const Order& order) : order_(order) {}

  // Records an access, and gives the earlier ones that conflict with it and are not ordered before it.
  void add(const CommandSummaryPtr& operation, const Access& access, std::vector<PastAccess>& conflicts);
  // An access in the range that no wait has covered, not even a library's own, and that is `wanted`.
  std::optional<PastAccess> find_pending(Span range,
                                         const std::function<bool(const PastAccess&)>& wanted) const;
  bool is_pending(Span range) const;
  void forget(Span range);
  // Leaves the accesses that are pending.
  void forget_known(Span range);

 private:
  struct Entry {
    CommandSummaryPtr operation;
    bool write, exact, by_pointer;
    bool follows_writes;  // all those of writes_ in its range, which what follows it need not look at again

    bool operator==(const Entry&) const = default;
    PastAccess in(Span range) const {
      return {operation, write, exact, by_pointer, range.lower(), range.upper()};
    }
  };
  using Entries = boost::container::small_vector<Entry, 1>;
  using Map = SpanMap<Entries>;

  template <class Change>
  void rewrite(Map& map, Span range, bool gaps_too, const Change& change);
  void compare(Entries& entries, const Entry& entry, Span range, std::vector<PastAccess>& conflicts) const;
  const std::byte* compare_with_writes(const Entry& entry, Span range,
                                       std::vector<PastAccess>& conflicts) const;
  void add_write(const Entry& entry, Span range, std::vector<PastAccess>& conflicts);
  void add_other(Entry entry, Span range, std::vector<PastAccess>& conflicts);
  void drop_old_segments();

  const Order& order_;
  // Apart, so that many small writes do not cut up the reads and kernels that span them all.
  Map writes_;  // exact ones
  Map others_;
  std::size_t sweep_at_ = 1024;
};

}  // namespace accord::mock
