// Collects what a launch does wrong, so that one mistake gives one defect however many work-items make it.
#pragma once

#include "exact/engine/regions.hpp"

namespace accord::mock::exact {

// The ids of a work-item from its numbers, in which x runs fastest.
Triple split_number(std::size_t number, const Triple& sizes);
Triple group_counts(const Grid& grid);

class Defects {
 public:
  Defects(const Description& description, const Grid& grid, const Ordering& ordering)
      : description_(description), grid_(grid), ordering_(ordering) {}

  void add(Defect::Kind kind, const Region& region, const std::byte* address, std::size_t size,
           std::initializer_list<Mark> accesses);
  // `absent` has no site if that work-item has returned.
  void add_divergence(Mark waiting, Mark absent, bool returned);
  std::vector<Defect> distinct() const;

 private:
  Witness witness(Mark mark) const;

  const Description& description_;
  const Grid& grid_;
  const Ordering& ordering_;
  std::vector<Defect> all_;
  std::map<std::tuple<Defect::Kind, const void*, unsigned, int>, std::size_t> places_;
};

}  // namespace accord::mock::exact
