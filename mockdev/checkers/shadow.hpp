// For each range of addresses, the accesses that the host has not yet seen finish. Device memory has host
// addresses here, so one map serves device, pinned and pageable memory.
#pragma once

#include <map>

#include "checkers/operation.hpp"

namespace accord::mock {

struct PastAccess {
  OperationPtr operation;
  bool write, exact, by_pointer;
  const std::byte* start = nullptr;  // these two are set in answers
  const std::byte* end = nullptr;
};

class Shadow {
 public:
  explicit Shadow(const Order& order) : order_(order) {}

  // Records an access, and gives the earlier ones that conflict with it and are not ordered before it.
  void add(const OperationPtr& operation, const Access& access, std::vector<PastAccess>& conflicts);
  std::vector<PastAccess> unseen(const std::byte* start, const std::byte* end) const;
  // Whether a command that the host has not seen finish writes in the range, or touches it at all.
  bool busy(const std::byte* start, const std::byte* end, bool writes_only) const;
  void forget(const std::byte* start, const std::byte* end);

 private:
  struct Segment {
    const std::byte* end;
    std::vector<PastAccess> accesses;
  };
  using Segments = std::map<const std::byte*, Segment>;

  Segments::const_iterator first_reaching(const std::byte* address) const;
  Segments::iterator split_at(const std::byte* address);
  void update(Segments::iterator segment, const PastAccess& access, std::vector<PastAccess>& conflicts);
  bool all_seen(const Segment& segment) const;

  const Order& order_;
  Segments segments_;
  std::size_t sweep_at_ = 1024;
};

}  // namespace accord::mock
