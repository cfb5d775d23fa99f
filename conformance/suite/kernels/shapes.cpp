#include "kernels/shapes.hpp"

#include <fmt/format.h>

#include "harness/bytes.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kShapesPerPart = 50;

// All combinations within each family of block sizes: those of CP2K's benchmarks and those that upstream
// tunes.
std::vector<Shape> family_shapes() {
  const std::vector<std::vector<int>> families = {{23},
                                                  {6},
                                                  {12},
                                                  {64},
                                                  {78},
                                                  {2, 4, 8},
                                                  {6, 7, 8},
                                                  {4, 10, 15},
                                                  {9, 22, 32},
                                                  {14, 16, 29},
                                                  {14, 29, 32},
                                                  {16, 29, 55},
                                                  {29, 32, 55},
                                                  {5, 13, 24, 26, 32},
                                                  {4, 5, 7, 9, 13, 25, 26, 28, 32, 45}};
  std::vector<Shape> shapes;
  for (const std::vector<int>& sizes : families) {
    for (const int m : sizes) {
      for (const int n : sizes) {
        for (const int k : sizes) shapes.push_back({m, n, k});
      }
    }
  }
  return shapes;
}

// Each size in each position, beside two small ones and beside itself.
void add_each_position(std::vector<Shape>& shapes, std::initializer_list<int> sizes) {
  for (const int s : sizes) shapes.insert(shapes.end(), {{s, 5, 7}, {5, s, 7}, {5, 7, s}, {s, s, s}});
}

}  // namespace

std::vector<std::string> common_shape_parts(bool full) {
  std::vector<std::string> parts(1);
  for (std::size_t part = 0; full && part * kShapesPerPart < family_shapes().size(); ++part) {
    parts.push_back(fmt::format("part {}", part + 1));
  }
  return parts;
}

std::vector<Shape> common_shapes(const std::string& part, std::uint64_t seed) {
  const std::vector<Shape> all = family_shapes();
  if (!part.empty()) {
    const std::size_t begin = (std::stoul(part.substr(part.find(' '))) - 1) * kShapesPerPart;
    return {all.begin() + begin, all.begin() + std::min(all.size(), begin + kShapesPerPart)};
  }
  std::vector<Shape> shapes = {{4, 4, 4},    {5, 5, 5},    {6, 6, 6},    {13, 13, 13},
                               {23, 23, 23}, {32, 32, 32}, {5, 13, 13},  {13, 5, 13},
                               {22, 32, 22}, {9, 22, 32},  {26, 13, 26}, {8, 2, 4}};
  Random random(seed);
  for (int extra = 0; extra < 3; ++extra) shapes.push_back(all[random.below(all.size())]);
  return shapes;
}

std::vector<Shape> boundary_shapes(bool full) {
  std::vector<Shape> shapes = {{1, 1, 1},    {1, 7, 3},    {7, 1, 3},    {7, 3, 1},    {8, 8, 8},
                               {12, 12, 12}, {16, 16, 16}, {17, 31, 33}, {49, 49, 49}, {50, 50, 50},
                               {64, 64, 64}, {79, 3, 80},  {3, 80, 79},  {80, 80, 80}};
  if (full)
    add_each_position(shapes, {1, 2, 3, 8, 15, 16, 17, 24, 31, 33, 40, 41, 48, 49, 50, 63, 65, 79, 80});
  return shapes;
}

std::vector<Shape> large_shapes(bool full) {
  std::vector<Shape> shapes = {{81, 5, 7},         {5, 81, 7},        {5, 7, 81},    {81, 81, 81},
                               {9, 100, 9},        {23, 23, 100},     {100, 64, 5},  {79, 81, 4},
                               {4, 128, 128},      {256, 16, 16},     {257, 256, 2}, {3, 2, past(4096)},
                               {past(1024), 2, 3}, {2, past(1024), 3}};
  if (full) {
    add_each_position(shapes, {100, 127, 128, 129, 256});
    shapes.insert(shapes.end(), {{64, 100, 5},
                                 {37, 173, 3},
                                 {128, 128, 4},
                                 {16, 16, 256},
                                 {2, 3, past(1 << 15)},
                                 {past(1 << 15), 2, 3}});
  }
  return shapes;
}

}  // namespace accord::check
