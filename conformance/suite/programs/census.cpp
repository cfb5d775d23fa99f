#include "programs/census.hpp"

#include <algorithm>

#include "programs/launches.hpp"

namespace accord::check {
namespace {

constexpr int kCensusEdge = 16;

std::vector<Shape> corner_shapes() {
  constexpr std::array kEdges = {1, 13, 96};
  std::vector<Shape> shapes(27);
  for (int i = 0; i < 27; ++i) shapes[i] = {kEdges.at(i % 3), kEdges.at(i / 3 % 3), kEdges.at(i / 9)};
  return shapes;
}

std::vector<Shape> lookalikes_of(Shape shape) {
  std::vector<Shape> others;
  std::array<int, 3> edges = {shape.m, shape.n, shape.k};
  std::ranges::sort(edges);
  do {
    others.push_back({edges[0], edges[1], edges[2]});
  } while (std::ranges::next_permutation(edges).found);
  for (int Shape::*edge : {&Shape::m, &Shape::n, &Shape::k}) {
    for (const int more : {-1, 1, 16, 64, 256, 1024}) others.emplace_back(shape).*edge += more;
  }
  std::erase(others, shape);
  return others;
}

}  // namespace

Program draw_census(Drafter drafter, Op multiply, int part, std::uint64_t seed) {
  std::vector<Shape> shapes(std::size_t{kCensusEdge} * kCensusEdge * kCensusEdge);
  for (int i = 0; i < std::ssize(shapes); ++i)
    shapes[i] = {1 + i % kCensusEdge, 1 + i / kCensusEdge % kCensusEdge, 1 + i / kCensusEdge / kCensusEdge};
  Random(seed).shuffle(shapes);
  // Those that a backend is least likely to decline come first.
  for (int i = 0; const int edge : {4, 5, 9, 13})
    std::swap(shapes[i++], *std::ranges::find(shapes, Shape{edge, edge, edge}));
  add_kernel_buffers(drafter, 64 * kKiB);
  const auto add_shape = [&](Shape shape) {
    add_launch(drafter, multiply, {shape}, 3);
    const int rows = shape.m + kCensusEdge * (shape.k - 1);
    if (drafter.offers(Op::transpose) && rows <= kKernelLimit)
      add_launch(drafter, Op::transpose, {{rows, shape.n, 0}}, 3);
  };
  const int begin = part == 0 ? 0 : 2 << part;
  for (int i = begin; i < 4 << part; ++i) add_shape(shapes.at(i));
  for (int i = 0; i < begin; i += 1 + i / 4) add_shape(shapes[i]);
  // Another thread has only one shape, which the rest push out of any cache.
  add_launch(drafter, multiply, draw_work(drafter.random, {multiply, dbcsr_type_real_8, {{23, 23, 23}}, 3}),
             1);
  return std::move(drafter.program);
}

Program draw_lookalikes(Drafter drafter, Op multiply, Shape shape) {
  Random& random = drafter.random;
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  for (const Shape other : lookalikes_of(shape)) {
    for (const Shape one : {shape, other}) add_launch(drafter, multiply, {one}, 5);
    const auto mixed = draw_work(random, {multiply, dbcsr_type_real_8, {shape, other}, 40});
    add_launch(drafter, multiply, mixed);
    // One stray in a long list, away from where a backend would look.
    std::vector<Product> usual = mixed->products();
    const auto stray =
        std::stable_partition(usual.begin(), usual.end(), [&](const Product& p) { return p.shape == shape; });
    if (stray == usual.begin() || stray == usual.end()) continue;
    std::vector<Product> products(300);
    for (Product& product : products) product = usual[random.below(stray - usual.begin())];
    products[random.between(20, 70) * 2 + 1] = *stray;
    add_launch(drafter, multiply, std::make_shared<const KernelWork>(products));
  }
  return std::move(drafter.program);
}

Program draw_corners(Drafter drafter, Op multiply) {
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  for (const Shape shape : corner_shapes()) {
    for (const int entries : {1, 3, shape.m * shape.n * shape.k > 2500 ? 9 : 300}) {
      const auto work = draw_work(drafter.random, {multiply, dbcsr_type_real_8, {shape}, entries});
      add_launch(drafter, multiply, work, kSerial, 1, drafter.random.among({-1, 2, -3}));
      add_launch(drafter, multiply, std::make_shared<const KernelWork>(work->products(), false));
      if (entries == 3)
        add_launch(drafter, multiply, std::make_shared<const KernelWork>(work->products(), true, 0, 12));
    }
  }
  for (const Op op : {multiply, Op::norms}) {
    for (int Shape::*edge : {&Shape::m, &Shape::n, &Shape::k}) {
      Shape thin = {1, 1, 1};
      thin.*edge = kPast16Bits;
      for (const int entries : {1, 40}) {
        if (drafter.offers(op)) add_launch(drafter, op, {thin}, entries);
      }
    }
  }
  if (!drafter.offers(Op::transpose)) return std::move(drafter.program);
  for (const Shape shape : {Shape{1, 1, 0}, {1, 13, 0}, {13, 1, 0}, {13, 13, 0}})
    add_launch(drafter, Op::transpose, {shape}, 3);
  // DBCSR has the blocks of all shapes in one list.
  const auto blocks = draw_work(drafter.random, {Op::transpose, dbcsr_type_real_8, {{5, 13, 0}}, 9});
  for (const int skipped : {past(256), past(1 << 15), past(1 << 16), past(1 << 17)})
    add_launch(drafter, Op::transpose, std::make_shared<const KernelWork>(blocks->products(), true, skipped));
  return std::move(drafter.program);
}

Program draw_shared_factors(Drafter drafter, Op multiply) {
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  for (const Shape shape : corner_shapes()) {
    for (const int apart : {0, 7}) {
      const std::vector<Product> products = {
          {shape, 0, 0, 0, 0}, {shape, 7, 7, 0, 0}, {shape, 0, apart, shape.m * shape.n, 0}};
      Step launch = drafter.draw(
          multiply, {.alignment = 64, .work = std::make_shared<const KernelWork>(products, true)});
      launch.value = drafter.random.among({1, 2, -3}), launch.operands[2].buffer = launch.operands[1].buffer;
      drafter.add(launch);
      drafter.download(launch.operands[0], launch);
    }
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
