// A stack of products with its matrices, and its result as the host computes it.
#pragma once

#include <accord/libsmm.h>

#include <optional>

#include "harness/bytes.hpp"
#include "kernels/shapes.hpp"

namespace accord::check {

// Elements as doubles, with real and imaginary parts in turn for a complex type.
using Values = std::vector<double>;

struct WorkloadPlan {
  std::vector<Shape> shapes;
  int entries = 40;
  int c_blocks = 6;  // for each m and n
  bool sorted = true;
  libsmm_acc_data_t type = dbcsr_type_real_8;
  double alpha = 1;
  // Whole numbers, so that every order of summation gives the same bits. Otherwise fractions and a bound.
  bool exact = true;
  // What lies between the blocks of A and B. It spoils any sum that it gets into.
  double gap = 1e30;

  // "5x13x13 double", and "40 entries of 5x13x13 double".
  std::string kind() const;
  std::string text() const;
};

// Offsets count elements from 0.
struct Product {
  Shape shape;
  int a;
  int b;
  int c;
  int c_number;
};

struct Block {
  int offset;
  int rows;
  int columns;
};

int parts_of(libsmm_acc_data_t type);
std::size_t size_of(libsmm_acc_data_t type);
Bytes encode(const Values& values, libsmm_acc_data_t type);
Values decode(const Bytes& bytes, libsmm_acc_data_t type);
// The values with these blocks transposed in place.
Values transposed(Values values, const std::vector<Block>& blocks, int parts = 1);

struct Workload {
  // Workloads of one seed differ by their number.
  Workload(std::uint64_t seed, const WorkloadPlan& plan, std::uint64_t number = 0);

  // C after this many launches.
  Values expected(int launches = 1) const;
  // Where a result differs from that by more than rounding can explain.
  std::optional<std::string> difference(const Values& result, int launches = 1) const;

  WorkloadPlan plan;
  std::vector<Product> products;
  std::vector<Block> b_blocks;  // k x n, as they are in `b`
  Values a;
  Values b;
  Values c;

 private:
  void accumulate(Values& sums, double scale, bool magnitudes) const;
  std::string place_of(std::size_t element) const;
};

}  // namespace accord::check
