// The block shapes that the kernel checks sweep.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace accord::check {

// DBCSR's max_kernel_dim.
inline constexpr int kKernelLimit = 80;

struct Shape {
  int m;
  int n;
  int k;

  bool operator==(const Shape&) const = default;
  // Whether DBCSR transposes B before it multiplies this shape.
  bool transposed_by_dbcsr() const { return n <= kKernelLimit && k <= kKernelLimit; }
  std::string text() const { return std::to_string(m) + "x" + std::to_string(n) + "x" + std::to_string(k); }
};

// The parts of the sweep over common shapes. Many backends compile for each shape, so no part is long.
std::vector<std::string> common_shape_parts(bool full);
std::vector<Shape> common_shapes(const std::string& part, std::uint64_t seed);
std::vector<Shape> boundary_shapes(bool full);
std::vector<Shape> large_shapes(bool full);

}  // namespace accord::check
