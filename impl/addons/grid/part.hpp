// As many tasks of a list as the device takes at once, arranged for the kernels.
#pragma once

#include <array>
#include <vector>

#include "geometry.hpp"

namespace accord::impl::grid {

/// A range of Part::order that one launch of the integrate kernel takes.
struct TaskClass {
  int degree;
  bool rounded;
  int first, count;
};

struct Part {
  std::vector<Task> tasks;                                 ///< By block.
  std::array<size_t, kMaxAddedDegree + 1> coefficients{};  ///< Of all polynomials, by added degree.
  size_t integrals = 0;

  std::vector<int> order;  ///< The tasks by class.
  std::vector<TaskClass> classes;
  std::vector<BlockRange> blocks;
  std::vector<int> run_starts;  ///< Of tasks on one pair of atoms, and then the end.
  std::vector<std::array<int, 2>> run_atoms;

  std::vector<Image> images;
  std::vector<TileRange> ranges;  ///< Of images.
  std::vector<TileRange> tiles;   ///< With their ranges.

  /// Keeps the memory, since touching fresh pages takes as long as filling them.
  void clear();
};

/// Replaces the parts with those of the input, each with about `part_bytes` on the device at most. Returns
/// the doubles of a matrix that holds all blocks.
size_t divide_into_parts(const Input& input, Geometry& geometry, size_t part_bytes, std::vector<Part>& parts);

/// Lists the tasks' images by region, and divides each tile's work so that there are about `groups` ranges or
/// more.
void arrange_tiles(Part& part, const Geometry& geometry, size_t groups);

}  // namespace accord::impl::grid
