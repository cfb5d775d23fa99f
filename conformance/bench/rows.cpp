#include "rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace accord::bench {
namespace {

constexpr int kProductsPerBlock = 16;

std::string shape_name(const Shape& shape) { return fmt::format("{}x{}x{}", shape.m, shape.n, shape.k); }

std::vector<Shape> distinct_shapes(std::mt19937& random, std::size_t size, int least, int most) {
  // The standard fixes the generator's output but not that of its distributions.
  const auto draw = [&] { return least + static_cast<int>(random() % (most - least + 1)); };
  std::vector<Shape> shapes;
  while (shapes.size() < size) {
    const Shape shape{draw(), draw(), draw()};
    const auto same = [&](const Shape& other) { return shape_name(other) == shape_name(shape); };
    if (std::none_of(shapes.begin(), shapes.end(), same)) shapes.push_back(shape);
  }
  return shapes;
}

std::vector<Row> call_rows(int products) {
  const std::size_t large = (std::size_t{256} << 20) * products / kStandardProducts / 4096 * 4096;
  return {{"calls", "pinned upload", Kind::upload, large},
          {"calls", "pinned download", Kind::download, large},
          {"calls", "device copy", Kind::copy, large},
          {"calls", "memset", Kind::memset, large},
          {"calls", "4 KiB upload", Kind::small_upload, 4096},
          {"calls", "record and wait", Kind::record_and_wait},
          {"calls", "allocate, touch, free", Kind::allocate, large / 16},
          {"calls", "allocate, free pinned", Kind::allocate_pinned, large / 16}};
}

void add_grid_rows(std::vector<Row>& rows, int molecules) {
  using grids::WaterBasis;
  const auto add = [&](const Water& water, Kind last, bool cold = false) {
    for (const auto& [kind, call] : {std::pair(Kind::make_list, "list"),
                                     {Kind::collocate, "collocate"},
                                     {Kind::integrate, "integrate"},
                                     {Kind::forces, "forces"},
                                     {Kind::virial, "virial"}}) {
      if (kind > last || (kind == Kind::make_list && (cold || water.skewed))) continue;
      const std::string name =
          fmt::format("{}{} {} {}",
                      cold           ? "first "
                      : water.skewed ? "skewed "
                                     : "",
                      call, water.molecules, water.basis == WaterBasis::tzv2p ? "TZV2P" : "SR");
      rows.push_back({.group = "grid", .name = name, .kind = kind, .cold = cold, .water = water});
    }
  };
  for (const bool skewed : {false, true}) {
    for (const WaterBasis basis : {WaterBasis::tzv2p, WaterBasis::molopt}) {
      for (const int times : {1, 4})
        add({times * molecules, basis, skewed}, skewed ? Kind::integrate : Kind::virial);
    }
  }
  add({16 * molecules}, Kind::integrate);
  add({molecules}, Kind::virial, true);
}

void add_transform_rows(std::vector<Row>& rows, int edge, bool also_cold) {
  rows.push_back(
      {.group = "pw", .name = fmt::format("forward {}", edge), .kind = Kind::to_waves, .edge = edge});
  rows.push_back(
      {.group = "pw", .name = fmt::format("backward {}", edge), .kind = Kind::from_waves, .edge = edge});
  if (also_cold) {
    rows.push_back({.group = "pw",
                    .name = fmt::format("first forward {}", edge),
                    .kind = Kind::to_waves,
                    .cold = true,
                    .edge = edge});
  }
}

}  // namespace

int Row::c_blocks() const { return std::max(products / kProductsPerBlock, 1); }

double Row::operations() const {
  double sum = 0;
  for (const Shape& s : shapes) sum += 2.0 * s.m * s.n * s.k;
  return sum * products / static_cast<double>(shapes.size());
}

double Row::least_traffic() const {
  const auto drawn_of = [&](double blocks) { return blocks * (1 - std::pow(1 - 1 / blocks, products)); };
  double elements = 0;
  for (const Shape& s : shapes)
    elements += drawn_of(operand_blocks) * (s.m + s.n) * s.k + 2 * drawn_of(c_blocks()) * s.m * s.n;
  return sizeof(double) * elements / static_cast<double>(shapes.size());
}

const char* Row::unit() const {
  if (kind == Kind::stack || kind == Kind::batch) return "GFLOP/s";
  if (kind <= Kind::memset) return "GB/s";
  return cold ? "s" : is_optional() ? "ms" : "us";
}

double Row::figure(double seconds) const {
  if (kind == Kind::stack || kind == Kind::batch) return operations() / seconds / 1e9;
  if (kind <= Kind::memset) return static_cast<double>(bytes) / seconds / 1e9;
  return seconds * (cold ? 1 : is_optional() ? 1e3 : 1e6);
}

std::vector<Row> all_rows(int products, std::uint32_t seed) {
  const int cold = std::max(products * 5 / 8, 1), hot = std::max(products / 30, 1);
  std::vector<Row> rows = call_rows(products);
  const auto add = [&](const char* group, Kind kind, const std::vector<Shape>& shapes, int blocks) {
    for (const Shape& shape : shapes)
      rows.push_back({group, shape_name(shape), kind, 0, {shape}, products, blocks});
  };
  const std::vector<Shape> common = {{4, 4, 4},   {5, 5, 5},   {6, 6, 6},    {9, 9, 9},    {13, 13, 13},
                                     {5, 13, 13}, {13, 5, 13}, {23, 23, 23}, {26, 26, 26}, {32, 32, 32}};
  std::mt19937 random(seed);
  add("cold", Kind::stack, common, cold);
  add("hot", Kind::stack, common, hot);
  add("large", Kind::stack, {{64, 64, 64}, {78, 78, 78}}, cold);
  add("random", Kind::stack, distinct_shapes(random, 20, 1, 45), cold);
  add("dbm", Kind::batch, {{4, 4, 4}, {13, 13, 13}, {23, 23, 23}, {32, 32, 32}}, cold);
  std::vector<Shape> mix;
  for (const int m : {5, 13, 23}) {
    for (const int n : {5, 13, 23}) {
      for (const int k : {5, 13, 23}) mix.push_back({m, n, k});
    }
  }
  rows.push_back({"dbm", "mix", Kind::batch, 0, mix, products, cold});
  rows.push_back(
      {"first", "100 new shapes", Kind::first_results, 0, distinct_shapes(random, 100, 2, 32), 64, 40, true});
  const double share = static_cast<double>(products) / kStandardProducts;
  add_grid_rows(rows, std::max(static_cast<int>(64 * share), 1));
  for (const int edge : {125, 200})
    add_transform_rows(rows, static_cast<int>(edge * std::cbrt(share)), edge == 125);
  return rows;
}

}  // namespace accord::bench
