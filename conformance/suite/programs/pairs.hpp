// Cases of two steps that conflict, chosen so that every pair of conditions that can occur together does.
#pragma once

#include <set>

#include "programs/drafter.hpp"

namespace accord::check {

class PairCases {
 public:
  // The two operations, how they conflict, the kind of wait, the threads, and their size class, alignment,
  // kind of host memory, class of shape and type. One that has no bearing on a case is -1 there.
  static constexpr int kConditions = 10;
  using Case = std::array<int, kConditions>;

  explicit PairCases(Drafter drafter);

  int programs() const;
  Program program(int number, Drafter drafter) const;

  // How many pairs the first programs have, and all.
  std::size_t pairs_in(int programs) const;
  std::size_t possible_pairs() const { return possible_.size(); }

 private:
  std::set<int> possible_;
  std::vector<Case> cases_;
};

}  // namespace accord::check
