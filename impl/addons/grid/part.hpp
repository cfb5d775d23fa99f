// As many tasks of a list as the device takes at once, arranged for the kernels.
#pragma once

#include <array>
#include <vector>

#include "geometry.hpp"

namespace accord::impl::grid {

/// A range of Part::order that one launch of collocate or integrate takes.
struct TaskClass {
  int degree;
  SphereKind kind;
  int first, count;
};

/// Some of a part's blocks, whose transfer runs beside the kernels of the others.
struct Chunk {
  int first_range, ranges;  ///< Of Part::blocks.
  int first_task, tasks;
  size_t begin, end;  ///< The doubles that hold them.
};

/// The vectors keep their memory from list to list, since touching fresh pages takes as long as filling them.
struct Part {
  std::vector<Task> tasks;                                 ///< By block.
  std::array<size_t, kMaxAddedDegree + 1> coefficients{};  ///< Of all polynomials, by added degree.
  size_t integrals = 0;

  std::vector<int> order;  ///< The tasks by class.
  std::vector<TaskClass> classes;
  std::vector<BlockRange> blocks;
  std::vector<Chunk> chunks;
  std::vector<int> run_starts;  ///< Of tasks on one pair of atoms, and then the end.
  std::vector<std::array<int, 2>> run_atoms;

  std::vector<Image> images;
  int regions = 0;
  std::vector<int> image_starts;  ///< By class and region, and then the end.
  std::vector<TileShare> shares;
  std::vector<int> tiles;  ///< The first share of each.
};

/// Divides lists into parts.
class PartMaker {
 public:
  /// Replaces the parts with those of the input, each with about `part_bytes` on the device at most. Returns
  /// the doubles of a matrix that holds all blocks.
  size_t divide(const Input& input, Geometry& geometry, size_t part_bytes, std::vector<Part>& parts);

 private:
  /// A task on its way.
  struct Entry {
    int index;  ///< In the input.
    Outline outline;
    int place_in_class, first_integral;
  };

  size_t sort_by_block(const Input& input, const Geometry& geometry);
  static size_t arrange(Part& part, std::span<Entry> entries, Geometry& geometry, size_t part_bytes);
  static void fill(Part& part, std::span<const Entry> entries, const Geometry& geometry);

  std::vector<int> indices_;
  std::vector<Entry> entries_;
};

/// Lists the tasks' images by region, and divides each tile's work so that there are about `groups` shares or
/// more.
void arrange_tiles(Part& part, const Geometry& geometry, size_t groups);

}  // namespace accord::impl::grid
