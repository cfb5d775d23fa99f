// The numbered programs of a seed. Each kind has a file of its own, but for the first calls and the hot
// shapes.
#pragma once

#include "programs/catalogue.hpp"
#include "programs/pairs.hpp"

namespace accord::check {

// The programs that one check runs. The first two have every kind, and the others one, for a requirement of
// its own.
enum class Family { required, recommended, recorded, repeats, rows, shapes, refusals };

class Generator {
 public:
  Generator(const Job& job, Family family);

  // How many make a default run. Later ones are drawn in the same ways.
  int programs() const;
  Program program(int number) const;
  // What the programs before this number have of the pairs of conditions.
  std::string coverage(int programs) const;

  // Repeats the operations, and releases all that it makes.
  Program cycle(const std::vector<Op>& operations, int repeats) const;
  std::vector<Op> operations() const { return drafter(0).operations(); }

 private:
  bool has_kernels() const { return job_.interface != runtime_of(job_.interface); }
  bool is_mixed() const { return family_ <= Family::recommended; }
  Drafter drafter(int number) const;
  int first_pair_program() const { return has_kernels() ? 2 : 1; }
  Program first_calls(int number) const;
  Program hot_shapes() const;
  Program mixed_program(int number) const;
  Catalogue catalogue() const;

  const Job& job_;
  Family family_;
  std::optional<PairCases> pairs_;
  // Those that are designed, and so come once each.
  Catalogue designed_;
};

}  // namespace accord::check
