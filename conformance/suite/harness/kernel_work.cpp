#include "harness/kernel_work.hpp"

#include <algorithm>
#include <unordered_map>

namespace accord::check {
namespace {

bool has_doubles(libsmm_acc_data_t type) { return size_of(type) / parts_of(type) == sizeof(double); }

}  // namespace

KernelWork::KernelWork(std::vector<Product> products, bool one_shape, int skipped, int limit)
    : products_(std::move(products)), one_shape_(one_shape), skipped_(skipped), limit_(limit) {
  std::unordered_map<int, double> sums;
  for (const Product& p : products_) {
    const auto [m, n, k] = p.shape;
    largest_ = {std::max(largest_.m, m), std::max(largest_.n, n), std::max(largest_.k, k)};
    longest_sum_ = std::max(longest_sum_, sums[p.c] += k);
    terms_ += static_cast<double>(m) * std::max(n, 1) * std::max(k, 1);
    const auto reach = [this](int matrix, std::size_t offset, std::size_t rows, std::size_t columns) {
      elements_[matrix] = std::max(elements_[matrix], offset + rows * columns);
    };
    reach(0, p.a, m, k), reach(1, p.b, k, n), reach(2, p.c, m, n);
  }
}

std::vector<int> KernelWork::list(Content content) const {
  std::vector<int> list(content == Content::blocks ? skipped_ : 0);
  if (content == Content::host_stack) {
    // In another order than the device's, as DBCSR has it.
    std::unordered_map<int, int> block_numbers;
    for (std::size_t i = products_.size(); i-- > 0;) {
      const Product& p = products_[i];
      const int number = block_numbers.emplace(p.c, block_numbers.size() + 1).first->second;
      list.insert(list.end(), {p.shape.m, p.shape.n, p.shape.k, p.a + 1, p.b + 1, p.c + 1, number});
    }
  }
  for (const Product& p : products_) {
    if (content == Content::stack) list.insert(list.end(), {p.a + 1, p.b + 1, p.c + 1});
    if (content == Content::tasks) list.insert(list.end(), {p.shape.m, p.shape.n, p.shape.k, p.a, p.b, p.c});
    if (content == Content::blocks) list.push_back(p.c);
    if (content == Content::offsets) list.push_back(p.a);
    if (content == Content::counts) list.push_back(p.shape.m * p.shape.k);
  }
  return list;
}

std::size_t KernelWork::bytes_of(Content content, libsmm_acc_data_t type) const {
  if (is_matrix(content))
    return elements_[static_cast<int>(content) - static_cast<int>(Content::matrix_a)] * size_of(type);
  const std::size_t width = content == Content::stack        ? 3
                            : content == Content::host_stack ? 7
                            : content == Content::tasks      ? 6
                                                             : 1;
  return sizeof(int) * (width * products_.size() + (content == Content::blocks ? skipped_ : 0));
}

// Products of doubles have more digits than a float, so that computing in single precision shows.
double largest_new_number(libsmm_acc_data_t type, int seed) {
  return has_doubles(type) && seed >= 0 ? 8192 : 8;
}
double largest_exact_number(libsmm_acc_data_t type) { return has_doubles(type) ? 0x1p53 : 0x1p24; }

}  // namespace accord::check
