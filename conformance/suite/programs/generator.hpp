// The numbered programs of a seed. Each kind has a file of its own, but for the first calls and the hot
// shapes.
#pragma once

#include "programs/pairs.hpp"

namespace accord::check {

class Generator {
 public:
  Generator(const Job& job, bool recommended);

  Program program(int number) const;
  // What the programs before this number have of the pairs of conditions.
  std::string coverage(int programs) const;

  // Repeats the operations, and releases all that it makes.
  Program cycle(const std::vector<Op>& operations, int repeats) const;
  std::vector<Op> operations() const { return drafter(0).operations(); }

 private:
  Drafter drafter(int number) const;
  int first_pair_program() const;
  Program first_calls() const;
  Program hot_shapes() const;

  const Job& job_;
  bool recommended_;
  PairCases pairs_;
};

}  // namespace accord::check
