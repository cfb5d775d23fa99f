// The workloads that accord-bench measures.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grids/problem.hpp"

namespace accord::bench {

struct Shape {
  int m = 0;
  int n = 0;
  int k = 0;
};

enum class Kind {
  upload,
  download,
  copy,
  memset,
  small_upload,
  record_and_wait,
  allocate,
  allocate_pinned,
  stack,
  batch,
  first_results,
  make_list,
  collocate,
  integrate,
  forces,
  virial,
  to_waves,
  from_waves,
  replay,
};

struct Water {
  int molecules = 0;
  grids::WaterBasis basis = grids::WaterBasis::tzv2p;
  bool skewed = false;

  bool operator==(const Water&) const = default;
};

struct Row {
  std::string group;
  std::string name;
  Kind kind;
  std::size_t bytes = 0;           ///< Of one call.
  std::vector<Shape> shapes = {};  ///< One for a stack. For first results, a stack of each.
  int products = 0;
  int operand_blocks = 0;  ///< How many blocks A and B each have to draw from.
  bool cold = false;       ///< It is timed once, in a new process with no cached kernels.
  Water water = {};
  int edge = 0;  ///< The points along each axis of a transform.
  std::string recording = {};

  /// A backend may lack the interfaces grid and pw, so their rows run only when asked for.
  bool is_optional() const { return kind >= Kind::make_list; }
  std::string id() const { return group + "/" + name; }
  int c_blocks() const;
  /// The mean over the shapes, for all products of one launch.
  double operations() const;
  /// The bytes that a launch moves if it reads each block that it uses once, and writes each of C once.
  double least_traffic() const;
  /// "GFLOP/s", "GB/s", "us", "ms" or "s".
  const char* unit() const;
  /// The figure in that unit, if one launch or call takes this long.
  double figure(double seconds) const;
};

inline constexpr int kStandardProducts = 30000;

/// Every size scales with the number of products in a stack.
std::vector<Row> all_rows(int products, std::uint32_t seed);

}  // namespace accord::bench
