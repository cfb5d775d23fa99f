#include "programs/census.hpp"

#include <algorithm>
#include <numeric>

namespace accord::check {
namespace {

constexpr int kCensusEdge = 16;

void add_kernel_buffers(Drafter& drafter, std::size_t size) {
  for (int buffer = 0; buffer < kKernelBuffers; ++buffer)
    drafter.add_buffer(Buffer::Kind::device, size + kKernelSlack);
  drafter.make_objects();
  drafter.fill_buffers();
}

// Each matrix keeps its buffer, so that only the list has to go up. C is read at the end.
void add_launch(Drafter& drafter, Op op, std::shared_ptr<const KernelWork> work, int thread = kSerial,
                int times = 1, int alpha = 1) {
  if (work->entries() == 0) return;
  Step launch = drafter.draw(op, {.alignment = 64, .work = std::move(work)});
  launch.value = alpha, launch.thread = thread, launch.wait = WaitKind::event_sync;
  for (int operand = 0; operand < kKernelBuffers; ++operand) launch.operands[operand].buffer = operand;
  if (op == Op::transpose) launch.operands[1].buffer = 3;
  for (int time = 0; time < times; ++time) drafter.add(launch);
  if (op == Op::norms) drafter.download(launch.operands[0], launch);
}

void add_launch(Drafter& drafter, Op op, const std::vector<Shape>& shapes, int entries) {
  add_launch(drafter, op, draw_work(drafter.random, {op, dbcsr_type_real_8, shapes, entries}));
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
  constexpr std::array kEdges = {1, 13, 96};
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  for (int corner = 0; corner < 27; ++corner) {
    const Shape shape = {kEdges.at(corner % 3), kEdges.at(corner / 3 % 3), kEdges.at(corner / 9)};
    for (const int entries : {1, 3, shape.m * shape.n * shape.k > 2500 ? 9 : 300}) {
      const auto work = draw_work(drafter.random, {multiply, dbcsr_type_real_8, {shape}, entries});
      add_launch(drafter, multiply, work, kSerial, 1, drafter.random.among({-1, 2, -3}));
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
  // DBCSR has the blocks of all shapes in one list.
  const auto blocks = draw_work(drafter.random, {Op::transpose, dbcsr_type_real_8, {{5, 13, 0}}, 9});
  for (const int skipped : {past(256), past(1 << 15), past(1 << 16), past(1 << 17)})
    add_launch(drafter, Op::transpose, std::make_shared<const KernelWork>(blocks->products(), true, skipped));
  return std::move(drafter.program);
}

Program draw_strides(Drafter drafter, Op multiply) {
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  for (const Shape shape : {Shape{4, 4, 4}, Shape{5, 13, 5}}) {
    for (const int entries : {2, 9, past(256)}) {
      for (int moving = 0; moving < 8; ++moving) {
        std::vector<Product> products(entries);
        const auto offset = [&](int matrix, int entry, int size) {
          return (moving >> matrix & 1) * entry * size;
        };
        for (int i = 0; i < entries; ++i)
          products[i] = {shape, offset(0, i, shape.m * shape.k), offset(1, i, shape.k * shape.n),
                         offset(2, i, shape.m * shape.n), 0};
        add_launch(drafter, multiply, std::make_shared<const KernelWork>(products, true));
      }
    }
  }
  return std::move(drafter.program);
}

Program draw_lengths(Drafter drafter, Op kernel) {
  Random& random = drafter.random;
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  const auto longest =
      draw_work(random, {kernel,
                         dbcsr_type_real_8,
                         {{kernel == Op::transpose ? 2 : 4, kernel == Op::transpose ? 3 : 4, 4}},
                         kLongestStack});
  add_launch(drafter, kernel, longest);
  // By then a backend has taken the shape for a common one, and given back its room for long lists.
  add_launch(drafter, kernel,
             std::make_shared<const KernelWork>(std::vector{longest->products().front()}, true), kSerial,
             past(4096));
  std::vector<int> lengths(131, kLongestStack);
  std::iota(lengths.begin() + 1, lengths.end(), 1);
  for (int power = 256; power < kLongestStack; power *= 2)
    lengths.insert(lengths.end(), {power, power + 1, power + random.between(2, power)});
  for (const int length : lengths) {
    const std::vector<Product>& all = longest->products();
    add_launch(drafter, kernel,
               std::make_shared<const KernelWork>(
                   std::vector(all.begin(), all.begin() + std::min(length, longest->entries())), true));
  }
  return std::move(drafter.program);
}

Program draw_backlog(Drafter drafter, Op kernel) {
  constexpr int kLaunches = past(1024);
  constexpr std::size_t kRoomOfAList = kKiB;
  Random& random = drafter.random;
  add_kernel_buffers(drafter, 64 * kKiB);
  std::vector<Step> launches;
  for (const int entries : {2, 3, 5, 5, 5, 7, 20}) {
    add_launch(drafter, kernel, draw_work(random, {kernel, dbcsr_type_real_8, {{5, 5, 5}}, entries}));
    Step launch = *std::find_if(drafter.program.steps.rbegin(), drafter.program.steps.rend(),
                                [&](const Step& step) { return step.op == kernel; });
    const std::vector<Operand>& operands = operation(kernel).operands;
    // Each list keeps a place of its own, so that nothing comes between the launches.
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (is_list(operands[i].content) && operands[i].side == Side::device)
        launch.operands[i].offset = (launches.size() * kMaxOperands + i) * kRoomOfAList;
    }
    launches.push_back(launch);
  }
  for (const Step& launch : launches) drafter.prepare(launch);
  for (int count = 0; count < kLaunches; ++count) {
    Step launch = random.among(launches);
    launch.holds = count == 0 ? kLaunches / 25 : 0;
    drafter.add(launch);
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
