// The values that LIBSMM and DBM compute.
#include <cmath>

#include "checks/common.hpp"
#include "kernels/stack.hpp"

namespace accord::check {
namespace {

// A backend may compile a kernel for each shape, which takes seconds on some drivers.
constexpr double kCompileTime = 6;

void sweep_shapes(const std::vector<Shape>& shapes, int entries, StackLayout layout = {}) {
  KernelSweep sweep;
  for (const Shape& shape : shapes) sweep.multiply({{shape}, entries}, layout);
  sweep.finish();
}

}  // namespace

CHECK(CommonShapesAreRight, "KERNEL-COMMON-SHAPES", .variants = common_shape_parts,
      .time_factor = kCompileTime) {
  sweep_shapes(common_shapes(job().variant), 70);
}

CHECK(BoundaryShapesAreRight, "KERNEL-BOUNDARY-SHAPES", .time_factor = kCompileTime) {
  sweep_shapes(boundary_shapes(), 20);
}

CHECK(LargeBlocksAreRight, "KERNEL-LARGE-BLOCKS", .time_factor = kCompileTime) {
  sweep_shapes(large_shapes(), 9);
}

CHECK(BothCallsAgreeOnTheLimit, "SMM-TRANSPOSE-THEN-MULTIPLY", .time_factor = kCompileTime) {
  sweep_shapes({{23, 23, 23},
                {5, 13, 26},
                {79, 3, 80},
                {3, 80, 79},
                {80, 80, 80},
                {81, 5, 7},
                {5, 81, 7},
                {5, 7, 81},
                {256, 16, 16}},
               9, {.transpose_on_device = true});
}

CHECK(MixedStacksAreRight, "KERNEL-MIXED-SHAPES", .time_factor = kCompileTime) {
  std::vector<Shape> water;
  for (const int m : {5, 13, 23}) {
    for (const int n : {5, 13, 23}) {
      for (const int k : {5, 13, 23}) water.push_back({m, n, k});
    }
  }
  KernelSweep sweep;
  for (const bool sorted : {false, true}) {
    sweep.multiply({water, 500, 3, sorted});
    sweep.multiply({{{4, 4, 4}, {4, 4, 5}}, 100, 3, sorted});
    sweep.multiply({{{1, 1, 1}, {2, 8, 4}, {64, 5, 33}, {7, 81, 3}, {3, 5, 100}, {128, 4, 4}, {128, 128, 3}},
                    60,
                    2,
                    sorted});
  }
  // Every shape of C up to 33 x 33, for the price of one launch.
  std::vector<Shape> every_c;
  for (int m = 1; m <= 33; ++m) {
    for (int n = 1; n <= 33; ++n) every_c.push_back({m, n, 1 + (m * 7 + n * 3) % 33});
  }
  sweep.multiply({every_c, 1500, 1, false});
  // A backend that looks at some entries only takes these for stacks of one shape.
  std::size_t place = 0;
  for (const Shape& stray : {Shape{9, 6, 6}, {6, 9, 6}, {6, 6, 9}, {4, 4, 4}}) {
    Workload nearly_uniform({{{6, 6, 6}, stray}, 1000, 3, false});
    std::vector<Product>& products = nearly_uniform.products;
    const Product odd_one = products[1];
    std::replace_if(
        products.begin(), products.end(), [&](const Product& p) { return p.shape == stray; },
        Product(products[0]));
    products[place += 241] = odd_one;
    sweep.multiply(Stack(nearly_uniform));
  }
  sweep.finish();
}

CHECK(EveryEntryCountsOnce, "KERNEL-STACK-SIZES", .time_factor = kCompileTime) {
  KernelSweep sweep;
  for (const int around : {2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096}) {
    for (const int entries : {around - 1, around, around + 1}) {
      sweep.multiply({{{5, 5, 5}}, entries, entries / 16 + 1});
      if (around <= 32 || job().full) sweep.multiply({{{23, 23, 23}}, entries, entries / 16 + 1});
    }
  }
  for (const int entries : {29999, 30000}) sweep.multiply({{{5, 5, 5}}, entries, 1875});
  sweep.multiply({{job().full ? Shape{23, 23, 23} : Shape{13, 13, 13}}, 30000, 1875});
  sweep.multiply({{{5, 5, 5}, {5, 13, 4}}, 29999, 900});
  // Larger blocks have kernels of their own. The last stack has more than 2^31 operations.
  for (const int entries : {1, 513, 1024}) sweep.multiply({{{32, 32, 32}}, entries, 3});
  sweep.multiply({{{64, 64, 64}}, 4099, 3});
  sweep.finish();
}

CHECK(SharedBlocksGetEverything, "KERNEL-REPEATED-C", .time_factor = kCompileTime) {
  KernelSweep sweep;
  for (const int c_blocks : {1, 2, 17}) {
    // Long stacks, so that even two cores overlap on one block.
    sweep.multiply({{{5, 5, 5}}, 30000, c_blocks, false});
    sweep.multiply({{{23, 23, 23}}, 2000, c_blocks, false});
  }
  sweep.multiply({{{81, 5, 7}}, 300, 2, false});
  for (const bool sorted : {false, true})
    sweep.multiply({{{5, 5, 5}, {5, 5, 13}, {5, 5, 2}}, 3000, 2, sorted});
  sweep.finish();
}

CHECK(QueuedLaunchesAddUp, "KERNEL-REPEATED-LAUNCHES", .time_factor = kCompileTime) {
  start_kernels();
  // Enough work for a backend that changes to a faster kernel once a shape has proved common.
  const int rounds = job().full ? 400 : 40;
  const std::vector<WorkloadPlan> plans = {
      {{{5, 5, 5}}, 500}, {{{23, 23, 23}}, 200}, {{{5, 5, 5}}, 3}, {{{81, 5, 7}}, 5}};
  std::vector<Stack> stacks;
  stacks.reserve(plans.size());
  for (const WorkloadPlan& plan : plans) stacks.emplace_back(Workload(plan, stacks.size()));
  std::vector<int> accepted(stacks.size());
  const Stream stream;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < stacks.size(); ++i) accepted[i] += stacks[i].launch(stream) ? 1 : 0;
  }
  stream.sync();
  for (std::size_t i = 0; i < stacks.size(); ++i) stacks[i].expect_result(accepted[i]);
  if (accepted == std::vector<int>(stacks.size()))
    not_applicable("every stack was declined, with C untouched");
}

CHECK(OldShapesStillWork, "KERNEL-MANY-SHAPES", .time_factor = 3 * kCompileTime) {
  const std::vector<int> sizes = job().full ? std::vector{4, 5, 7, 9, 13, 25, 26} : std::vector{4, 5, 7, 9};
  std::vector<Stack> stacks;
  for (const int m : sizes) {
    for (const int n : sizes) {
      for (const int k : sizes) stacks.emplace_back(Workload({{{m, n, k}}, 5, 2}));
    }
  }
  // These collide with 5x5x5 in a key that has too few bits for a dimension.
  for (const int size : {5 + 16, 5 + 64, 5 + 256}) {
    for (const Shape& shape : {Shape{size, 5, 5}, {5, size, 5}, {5, 5, size}})
      stacks.emplace_back(Workload({{shape}, 5, 2}));
  }
  KernelSweep sweep;
  for (const Stack& stack : stacks) sweep.multiply(stack);
  for (const Stack& stack : stacks) {
    stack.c.restore();
    sweep.multiply(stack);
  }
  sweep.finish();
}

CHECK(TeamLaunchesFromCold, "KERNEL-THREADS", .time_factor = kCompileTime) {
  KernelSweep sweep;
  const std::array<Shape, kTeamSize> own = {{{5, 5, 5}, {13, 5, 13}, {4, 4, 4}, {81, 5, 7}}};
  std::array<std::vector<Stack>, kTeamSize> stacks;
  const auto prepare = [&](int thread) {
    runtime().activate();
    for (const std::vector<Shape>& shapes :
         {std::vector<Shape>{{13, 13, 13}}, {own[thread]}, {{4, 4, 4}, {6, 6, 6}}}) {
      stacks[thread].emplace_back(Workload({shapes, 30 + thread}, thread));
    }
  };
  const auto first_launches = [&](int thread) {
    for (const Stack& stack : stacks[thread]) sweep.multiply(stack);
  };
  // Threads that share one kernel object overwrite each other's arguments only if they meet often.
  const auto rush = [&](int thread) {
    const Stack& stack = stacks[thread].front();
    const Stream stream;
    stack.c.restore();
    int accepted = 0;
    for (int round = 0; round < 300; ++round) accepted += stack.launch(stream) ? 1 : 0;
    stream.sync();
    stack.expect_result(accepted);
  };
  in_team({prepare, first_launches, rush});
  sweep.finish();
}

CHECK(ArraysStartAnywhere, "KERNEL-INTERIOR-POINTERS", .time_factor = kCompileTime) {
  sweep_shapes({{5, 5, 5}, {23, 23, 23}, {32, 32, 32}, {81, 5, 7}}, 30,
               {.interior = true, .transpose_on_device = true});
}

CHECK(InputsShareAnArray, "KERNEL-INPUTS-MAY-SHARE", .time_factor = kCompileTime) {
  const Stack stack = warmed_up({{{5, 5, 5}}});
  Bytes both = stack.a.contents();
  both.insert(both.end(), stack.b.contents().begin(), stack.b.contents().end());
  const DeviceMemory shared(both);
  stack.shift_offsets(&Product::b, static_cast<int>(stack.workload.a.size()));
  Operands operands = stack.operands();
  operands.a = operands.b = shared.data();
  const Stream stream;
  const bool accepted = launch_products(stack.workload.plan, operands, stream, stream);
  stream.sync();
  stack.expect_result(accepted ? 1 : 0);
}

CHECK(ErrorIsRoundingAlone, "KERNEL-ROUNDING", .time_factor = kCompileTime) {
  KernelSweep sweep;
  for (const Shape& shape : {Shape{5, 5, 5}, {23, 23, 23}, {32, 32, 32}, {81, 5, 7}}) {
    sweep.multiply({.shapes = {shape}, .alpha = job().interface == Interface::dbm ? 0.7 : 1, .exact = false});
  }
  sweep.finish();
}

CHECK(SpecialValuesFollowIeee, "KERNEL-IEEE-ARITHMETIC", .time_factor = kCompileTime) {
  KernelSweep sweep;
  for (const Shape& shape : {Shape{5, 5, 5}, {23, 23, 23}}) {
    Workload special({.shapes = {shape}, .entries = 12, .gap = NAN});
    special.a[special.products.front().a + 1] = NAN;
    special.b[special.products.back().b + shape.k + 2] = INFINITY;
    sweep.multiply(Stack(special));

    // Whole multiples of the smallest subnormal number still add up exactly.
    Workload tiny({{shape}});
    for (Values* values : {&tiny.a, &tiny.c}) {
      for (double& value : *values) value = std::ldexp(value, -1074);
    }
    sweep.multiply(Stack(tiny));
  }
  sweep.finish();
}

CHECK(EmptyStackDoesNothing, "KERNEL-EMPTY-STACK", .time_factor = kCompileTime) {
  start_kernels();
  const Stack stack(Workload({{{5, 5, 5}}, 0}));
  const Stream stream;
  stack.launch(stream);
  if (job().interface == Interface::libsmm) {
    api().libsmm_acc_transpose.must(stack.entries.as<int>(), 0, 0, stack.a.as<void>(), dbcsr_type_real_8, 5,
                                    5, kKernelLimit, stream.handle());
  }
  stream.sync();
  stack.expect_result(1);
}

CHECK(AlphaScalesProducts, "DBM-SCALES-BY-ALPHA", .time_factor = kCompileTime) {
  KernelSweep sweep;
  for (const std::vector<Shape>& shapes : {std::vector<Shape>{{5, 5, 5}},
                                           {{81, 5, 7}},
                                           {{4, 128, 4}},
                                           {{4, 4, 300}},
                                           {{81, 81, 81}},
                                           {{4, 4, 4}, {32, 32, 32}}}) {
    for (const double alpha : {2.0, -0.25, 0.0, 1.0, -1.0, 0x1p-200, 0x1p200}) {
      Workload workload({.shapes = shapes, .entries = 12, .c_blocks = 2, .alpha = alpha});
      // C is of the products' size, so that the sums stay exact.
      for (double& value : workload.c) value *= alpha != 0 ? std::abs(alpha) : 1;
      sweep.multiply(Stack(workload));
    }
  }
}

}  // namespace accord::check
