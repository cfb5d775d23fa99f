// The host's side of a matrix: its pattern, its mesh and the mesh's colours.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace accord::assembly {

/// The caller's connectivity, checked but not copied.
struct Mesh {
  Mesh(int node_count, int element_count, int per_element, const int* indices);
  std::span<const int> nodes_of(int element) const {
    return {connectivity + static_cast<size_t>(element) * width, static_cast<size_t>(width)};
  }

  int nodes, elements, width;
  const int* connectivity;
};

struct Pattern {
  int rows = 0, columns = 0;
  std::vector<int> starts, indices;
};

Pattern checked_pattern(int rows, int columns, const int* starts, const int* indices);
Pattern pattern_of(const Mesh& mesh);

/// First fit in the order of the elements, so one mesh always gets the same colours.
std::vector<int> color_elements(const Mesh& mesh);

/// What spares a kernel the search for an element's entries.
struct ElementTable {
  ElementTable() = default;
  ElementTable(const Mesh& mesh, const Pattern& pattern, bool colored);

  /// Appends the plan by which each `size` elements in a row sum what they add to one block: the first run of
  /// each group and the end of the last; then each entry's place among its group's entries when those are
  /// sorted by block, two to a word and with the element varying fastest; then each run's block, and its
  /// first place and length.
  void plan_groups(const Mesh& mesh, const Pattern& pattern, int size);

  int elements = 0, width = 0;
  int position_bits = 8;
  /// For each element and each of its nodes, a record: where the node's row starts (-1 if it is left out),
  /// then the position in that row of each node of the element, packed (all ones if it is left out).
  /// After the records come the elements in the order of their colours.
  std::vector<std::uint32_t> words;
  std::vector<int> color_starts;
};

}  // namespace accord::assembly
