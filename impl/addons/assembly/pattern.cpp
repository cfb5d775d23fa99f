#include "pattern.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

#include "error.hpp"

namespace accord::assembly {
namespace {

constexpr int kMaxNodesPerElement = 1024;

/// The elements that touch each node, ascending.
class Incidence {
 public:
  explicit Incidence(const Mesh& mesh) : starts_(static_cast<size_t>(mesh.nodes) + 1) {
    const auto each = [&](const auto& visit) {
      for (int element = mesh.elements; element-- > 0;) {
        for (const int node : mesh.nodes_of(element)) {
          if (node >= 0) visit(node, element);
        }
      }
    };
    each([&](int node, int) { ++starts_[node]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    elements_.resize(starts_.back());
    each([&](int node, int element) { elements_[--starts_[node]] = element; });
  }

  std::span<const int> at(int node) const {
    return {elements_.data() + starts_[node], starts_[node + 1] - starts_[node]};
  }

 private:
  std::vector<size_t> starts_;
  std::vector<int> elements_;
};

int position_in_row(const Pattern& pattern, int row, int column) {
  const int* first = pattern.indices.data() + pattern.starts[row];
  return std::lower_bound(first, pattern.indices.data() + pattern.starts[row + 1], column) - first;
}

int position_bits_for(const Pattern& pattern) {
  int longest = 0;
  for (int row = 0; row < pattern.rows; ++row) {
    longest = std::max(longest, pattern.starts[row + 1] - pattern.starts[row]);
  }
  return longest <= UINT8_MAX ? 8 : longest <= UINT16_MAX ? 16 : 32;
}

}  // namespace

Mesh::Mesh(int node_count, int element_count, int per_element, const int* indices)
    : nodes(node_count), elements(element_count), width(per_element), connectivity(indices) {
  if (nodes < 0 || elements < 0) {
    throw Error(text("a mesh cannot have ", nodes, " nodes and ", elements, " elements"));
  }
  if (width < 1 || width > kMaxNodesPerElement) {
    throw Error(text("nodes_per_element is ", width, ", not from 1 to ", kMaxNodesPerElement));
  }
  if (elements > 0) required(connectivity, "connectivity");
  for (int element = 0; element < elements; ++element) {
    for (const int node : nodes_of(element)) {
      if (node < nodes) continue;
      throw Error(text("element ", element, " has node ", node, ", but the mesh has ", nodes, " nodes"));
    }
  }
}

Pattern checked_pattern(int rows, int columns, const int* starts, const int* indices) {
  if (rows < 0 || columns < 0) {
    throw Error(text("a matrix cannot have ", rows, " rows and ", columns, " columns"));
  }
  if (required(starts, "row_starts") != 0) throw Error(text("row_starts[0] is ", starts[0], ", not 0"));
  for (int row = 0; row < rows; ++row) {
    if (starts[row + 1] < starts[row]) throw Error(text("row ", row, " ends before it starts"));
  }
  if (starts[rows] > 0) required(indices, "column_indices");
  for (int row = 0; row < rows; ++row) {
    for (int at = starts[row]; at < starts[row + 1]; ++at) {
      const int column = indices[at];
      if (column < 0 || column >= columns) {
        throw Error(text("row ", row, " has column ", column, ", but the matrix has ", columns, " columns"));
      }
      if (at > starts[row] && column <= indices[at - 1]) {
        throw Error(
            text("the columns of row ", row, " do not ascend: ", column, " follows ", indices[at - 1]));
      }
    }
  }
  return {rows, columns, {starts, starts + rows + 1}, {indices, indices + starts[rows]}};
}

Pattern pattern_of(const Mesh& mesh) {
  const Incidence incidence(mesh);
  Pattern pattern{mesh.nodes, mesh.nodes, {0}, {}};
  std::vector<int> seen_in_row(mesh.nodes, -1);
  for (int row = 0; row < mesh.nodes; ++row) {
    for (const int element : incidence.at(row)) {
      for (const int node : mesh.nodes_of(element)) {
        if (node < 0 || seen_in_row[node] == row) continue;
        seen_in_row[node] = row;
        pattern.indices.push_back(node);
      }
    }
    if (pattern.indices.size() > INT_MAX) throw Error(text("the pattern has more than ", INT_MAX, " blocks"));
    std::sort(pattern.indices.begin() + pattern.starts.back(), pattern.indices.end());
    pattern.starts.push_back(static_cast<int>(pattern.indices.size()));
  }
  return pattern;
}

std::vector<int> color_elements(const Mesh& mesh) {
  // Each pass hands out 64 colours, with a bit for each at every node. Most meshes need one pass.
  std::vector<int> colors(mesh.elements, -1);
  std::vector<int> waiting(mesh.elements);
  std::iota(waiting.begin(), waiting.end(), 0);
  for (int base = 0; !waiting.empty(); base += 64) {
    std::vector<std::uint64_t> taken_at(mesh.nodes);
    for (const int element : waiting) {
      std::uint64_t taken = 0;
      for (const int node : mesh.nodes_of(element)) taken |= node >= 0 ? taken_at[node] : 0;
      if (taken == UINT64_MAX) continue;
      const int color = __builtin_ctzll(~taken);
      colors[element] = base + color;
      for (const int node : mesh.nodes_of(element)) {
        if (node >= 0) taken_at[node] |= std::uint64_t{1} << color;
      }
    }
    std::erase_if(waiting, [&](int element) { return colors[element] >= 0; });
  }
  return colors;
}

ElementTable::ElementTable(const Mesh& mesh, const Pattern& pattern, bool colored)
    : elements(mesh.elements), width(mesh.width), position_bits(position_bits_for(pattern)) {
  const int per_word = 32 / position_bits;
  const size_t record = 1 + (width + per_word - 1) / per_word;
  const std::uint32_t left_out = UINT32_MAX >> (32 - position_bits);
  const size_t order_at = record * width * elements;
  words.resize(order_at + (colored ? elements : 0));
  std::uint32_t* out = words.data();
  for (int element = 0; element < elements; ++element) {
    const std::span<const int> nodes = mesh.nodes_of(element);
    for (const int row : nodes) {
      out[0] = row < 0 ? UINT32_MAX : pattern.starts[row];
      for (int j = 0; j < width && row >= 0; ++j) {
        const std::uint32_t position = nodes[j] < 0 ? left_out : position_in_row(pattern, row, nodes[j]);
        out[1 + j / per_word] |= position << (j % per_word * position_bits);
      }
      out += record;
    }
  }

  color_starts = {0, elements};
  if (!colored || elements == 0) return;
  const std::vector<int> colors = color_elements(mesh);
  color_starts.assign(*std::max_element(colors.begin(), colors.end()) + 2, 0);
  for (const int color : colors) ++color_starts[color];
  std::partial_sum(color_starts.begin(), color_starts.end(), color_starts.begin());
  for (int element = elements; element-- > 0;) words[order_at + --color_starts[colors[element]]] = element;
}

void ElementTable::plan_groups(const Mesh& mesh, const Pattern& pattern, int size) {
  const size_t entries = width * width, groups = (static_cast<size_t>(elements) + size - 1) / size;
  const size_t firsts_at = words.size(), places_at = firsts_at + groups + 1;
  const size_t runs_at = places_at + (entries + 1) / 2 * elements;
  words.resize(runs_at);
  std::vector<std::uint64_t> sorted;  // Each entry's block, and then its number in the group.
  for (size_t group = 0; group < groups; ++group) {
    sorted.clear();
    for (size_t element = group * size; element < std::min<size_t>((group + 1) * size, elements); ++element) {
      for (const int row : mesh.nodes_of(element)) {
        for (const int column : mesh.nodes_of(element)) {
          const std::uint64_t block = row < 0 || column < 0
                                          ? UINT32_MAX
                                          : pattern.starts[row] + position_in_row(pattern, row, column);
          sorted.push_back(block << 32 | sorted.size());
        }
      }
    }
    std::sort(sorted.begin(), sorted.end());
    for (std::uint32_t place = 0; place < sorted.size(); ++place) {
      const std::uint32_t block = sorted[place] >> 32, number = sorted[place] & UINT32_MAX;
      const size_t element = group * size + number / entries, entry = number % entries;
      words[places_at + entry / 2 * elements + element] |= place << (entry % 2 * 16);
      if (block == UINT32_MAX) continue;
      if (place == 0 || block != sorted[place - 1] >> 32) words.insert(words.end(), {block, place});
      words.back() += 1 << 16;
    }
    const size_t runs = (words.size() - runs_at) / 2;
    if (runs > INT_MAX) throw Error("the mesh is too large for a group_size");
    words[firsts_at + group + 1] = runs;
  }
}

}  // namespace accord::assembly
