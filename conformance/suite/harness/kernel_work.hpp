// What one call of a kernel is to do: the blocks that its lists name.
#pragma once

#include "kernels/workload.hpp"

namespace accord::check {

// What memory has to hold before a call: any bytes, a matrix, or a kind of list.
enum class Content {
  bytes,
  matrix_a,
  matrix_b,
  matrix_c,
  norms,
  stack,
  host_stack,
  tasks,
  blocks,
  offsets,
  counts
};

inline bool is_matrix(Content content) {
  return content >= Content::matrix_a && content <= Content::matrix_c;
}
inline bool is_list(Content content) { return content >= Content::stack; }

// A transposition has blocks of m x n in C, and the norms have blocks of m x k in A.
class KernelWork {
 public:
  // `skipped` numbers come before the list of a transposition, and `limit` is LIBSMM's max_kernel_dim.
  explicit KernelWork(std::vector<Product> products, bool one_shape = false, int skipped = 0,
                      int limit = kKernelLimit);

  const std::vector<Product>& products() const { return products_; }
  int entries() const { return static_cast<int>(products_.size()); }
  bool one_shape() const { return one_shape_; }
  int skipped() const { return skipped_; }
  int limit() const { return limit_; }
  Shape largest() const { return largest_; }
  // The most terms that one element of C gets, and all of them.
  double longest_sum() const { return longest_sum_; }
  double terms() const { return terms_; }

  std::vector<int> list(Content content) const;
  std::size_t bytes_of(Content content, libsmm_acc_data_t type) const;

 private:
  std::vector<Product> products_;
  bool one_shape_;
  int skipped_;
  int limit_;
  Shape largest_{};
  double longest_sum_ = 0;
  double terms_ = 0;
  std::array<std::size_t, 3> elements_{};  // up to the end of the last block of A, B and C
};

// Matrices hold whole numbers, so that every order of summation gives the same bits. New ones are no larger
// than the first bound, which is small for a negative seed, and sums are exact up to the second.
double largest_new_number(libsmm_acc_data_t type, int seed = 0);
double largest_exact_number(libsmm_acc_data_t type);

}  // namespace accord::check
