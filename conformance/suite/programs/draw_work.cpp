#include "programs/draw_work.hpp"

#include <algorithm>
#include <map>

#include "kernels/launch.hpp"

namespace accord::check {
namespace {

// A few milliseconds of one core, and for floats few enough entries that every sum is exact.
constexpr int kMostTerms = 3'000'000;
constexpr int kMostFloatEntries = 400;

int draw_entries(Random& random) {
  const int near_power = (2 << random.below(12)) + random.between(-1, 1);
  return random.among({1, random.between(2, 9), random.between(2, 9), random.between(10, 100),
                       random.between(10, 100), near_power, near_power, random.between(100, 3000),
                       random.between(3000, kLongestStack)});
}

// Blocks one behind the other, in a matrix of limited size. Once it is full, they repeat.
class BlockLayout {
 public:
  BlockLayout(Random& random, std::size_t blocks, libsmm_acc_data_t type)
      : random_(random),
        blocks_(blocks),
        room_(static_cast<int>(kLargestDrawnOperand / size_of(type))),
        widest_gap_(random.among({0, 0, 1, 3, 40})),
        end_(random.among({0, 0, 1, 2, 1001})) {}

  // With `unique`, a block of its own or none.
  std::optional<int> draw(int rows, int columns, bool unique = false) {
    std::vector<int>& offsets = offsets_[{rows, columns}];
    const bool wanted = unique || offsets.empty() || (offsets.size() < blocks_ && random_.below(2) == 0);
    if (wanted && end_ + rows * columns <= room_) {
      offsets.push_back(end_);
      end_ += rows * columns + random_.between(0, widest_gap_);
      return offsets.back();
    }
    if (unique || offsets.empty()) return std::nullopt;
    return random_.below(3) == 0 ? offsets.back() : offsets[random_.below(offsets.size())];
  }

 private:
  Random& random_;
  std::size_t blocks_;
  int room_;
  int widest_gap_;
  int end_;
  std::map<std::pair<int, int>, std::vector<int>> offsets_;
};

}  // namespace

Shape draw_shape(Random& random, ShapeClass kind) {
  const auto edge = [&] {
    if (kind == ShapeClass::tiny) return random.between(1, 4);
    if (kind == ShapeClass::common) return random.among({4, 5, 5, 6, 8, 9, 13, 13, 16, 22, 23, 26, 32});
    return random.among({random.between(1, 16), random.between(1, kKernelLimit),
                         random.among({32, 48, 64, 79}) + random.between(-1, 1)});
  };
  std::array<int, 3> edges = {edge(), edge(), edge()};
  if (kind != ShapeClass::large && random.below(4) == 0) edges.fill(edges[0]);
  if (kind == ShapeClass::large && random.chance(75)) {
    edges[random.below(3)] = random.among({81, 128, random.between(81, 300), random.between(300, 1100)});
  } else if (kind == ShapeClass::large) {
    for (int& one : edges) one = random.chance(80) ? random.between(81, 130) : one;
  }
  return {edges[0], edges[1], edges[2]};
}

Shape sibling_of(Shape shape, Random& random) {
  std::array<int, 3> edges = {shape.m, shape.n, shape.k};
  int& changed = edges[random.below(3)];
  if (random.below(3) == 0) {
    random.shuffle(edges);
  } else {
    changed =
        random.among({changed + 1, changed + 8, changed + 16, changed + 32, changed + 64, changed / 2 + 1});
  }
  return {edges[0], edges[1], edges[2]};
}

std::shared_ptr<const KernelWork> near_copy_of(const KernelWork& work, Op op, Random& random) {
  std::vector<Product> products = work.products();
  const auto any = [&]() -> Product& {
    return products[random.among({std::size_t{0}, products.size() - 1, random.below(products.size())})];
  };
  Product &one = any(), &other = any();
  bool one_shape = work.one_shape();
  const bool multiplies = op == Op::multiply_stack || op == Op::multiply_batch;
  if (op == Op::transpose) {
    // Blocks lie apart, so all can move together.
    const int shift = std::ranges::min(products, {}, &Product::c).c > 0 ? -1 : 1;
    for (Product& product : products) product.c += shift;
  } else if (one.shape == other.shape && random.chance(60)) {
    int Product::*offset = multiplies ? random.among({&Product::a, &Product::b, &Product::c}) : &Product::a;
    random.chance(50) ? std::swap(one.*offset, other.*offset) : void(one.*offset = other.*offset);
  } else if (one.shape.k > 1) {
    --one.shape.k, one_shape = false;
  }
  return std::make_shared<const KernelWork>(products, one_shape, work.skipped());
}

std::shared_ptr<const KernelWork> draw_work(Random& random, WorkPlan plan) {
  const bool multiplies = plan.op == Op::multiply_stack || plan.op == Op::multiply_batch;
  if (plan.op == Op::transpose)
    plan.shapes = {{std::min(plan.shapes[0].m, kKernelLimit), std::min(plan.shapes[0].n, kKernelLimit), 0}};
  int most_terms = 1;
  for (Shape& shape : plan.shapes) {
    if (plan.op == Op::norms) shape.n = 0;
    most_terms = std::max(most_terms, shape.m * std::max(shape.n, 1) * std::max(shape.k, 1));
  }
  // Only small blocks can make a long list cheaply.
  if (plan.entries == 0 && most_terms <= 64 && random.chance(30))
    plan.entries = random.between(4000, kLongestStack);
  if (plan.entries == 0) plan.entries = std::min(draw_entries(random), kMostTerms / most_terms + 1);
  if (largest_exact_number(plan.type) < 0x1p53) plan.entries = std::min(plan.entries, kMostFloatEntries);

  const auto layout = [&] {
    return BlockLayout(random, random.among({1, 2, 7, 40, kLongestStack}), plan.type);
  };
  BlockLayout a = layout(), b = layout(), c = layout();
  const std::size_t run = random.among({1, 1, 5, 100});
  std::vector<Product> products;
  Shape shape = plan.shapes[0];
  for (int entry = 0; entry < plan.entries; ++entry) {
    if (entry > 0 && random.below(run) == 0) shape = plan.shapes[random.below(plan.shapes.size())];
    const auto in_a = a.draw(shape.m, shape.k), in_b = b.draw(shape.k, shape.n);
    const auto in_c = c.draw(shape.m, shape.n, plan.op == Op::transpose);
    if (in_a && in_b && in_c) products.push_back({shape, *in_a, *in_b, *in_c, 0});
  }
  if (multiplies && random.below(2) == 0) products = sorted_by_c(products);
  if (!multiplies && random.below(2) == 0) random.shuffle(products);
  const int skipped = plan.op == Op::transpose ? random.among({0, 0, 1, 7, 300}) : 0;
  return std::make_shared<const KernelWork>(products, plan.shapes.size() == 1, skipped);
}

std::shared_ptr<const KernelWork> draw_work(Random& random, Op op, libsmm_acc_data_t type, ShapeClass kind) {
  if (kind != ShapeClass::mixed) return draw_work(random, {op, type, {draw_shape(random, kind)}});
  if (random.chance(30)) {
    // All of one shape, but for a stray.
    auto work = draw_work(random, {op, type, {draw_shape(random, ShapeClass::common)}});
    for (int tries = 0; tries < 3 && work->one_shape(); ++tries) work = near_copy_of(*work, op, random);
    return work;
  }
  const int widest = random.between(1, 3);
  const auto any_shape = [&] {
    return draw_shape(random, static_cast<ShapeClass>(random.among({0, 1, 1, widest})));
  };
  std::vector<Shape> shapes = {any_shape()};
  for (int more = random.among({1, 1, 2, 5, 20, 90}); more > 0; --more)
    shapes.push_back(widest > 1 && random.below(2) == 0 ? sibling_of(shapes[0], random) : any_shape());
  return draw_work(random, {op, type, shapes});
}

}  // namespace accord::check
