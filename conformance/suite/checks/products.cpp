// The values that LIBSMM and DBM compute.
#include <cmath>

#include "checks/common.hpp"
#include "harness/late_work.hpp"
#include "kernels/stack.hpp"

namespace accord::check {
namespace {

// A backend may compile a kernel for each shape, which takes seconds on some drivers.
constexpr double kCompileTime = 6;

void sweep_shapes(Backend& backend, const std::vector<Shape>& shapes, int entries, StackLayout layout = {}) {
  KernelSweep sweep(backend);
  for (const Shape& shape : shapes) sweep.multiply({{shape}, entries}, layout);
  sweep.finish();
}

void scale(Values& values, int exponent) {
  for (double& value : values) value = std::ldexp(value, exponent);
}

}  // namespace

using Products = CheckTest;
CHECKS_OF(Products);

TEST_P(Products, CommonShapesAreRight) {
  COVERS("KERNEL-COMMON-SHAPES", .variants = common_shape_parts, .time_factor = kCompileTime);
  sweep_shapes(backend, common_shapes(job().variant, job().seed), 70);
}

TEST_P(Products, BoundaryShapesAreRight) {
  COVERS("KERNEL-BOUNDARY-SHAPES", .time_factor = kCompileTime);
  sweep_shapes(backend, boundary_shapes(job().full), 20);
}

TEST_P(Products, LargeBlocksAreRight) {
  COVERS("KERNEL-LARGE-BLOCKS", .time_factor = kCompileTime);
  sweep_shapes(backend, large_shapes(job().full), 9);
}

TEST_P(Products, BothCallsAgreeOnTheLimit) {
  COVERS("SMM-TRANSPOSE-THEN-MULTIPLY", .time_factor = kCompileTime);
  sweep_shapes(backend,
               {{23, 23, 23},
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

TEST_P(Products, MixedStacksAreRight) {
  COVERS("KERNEL-MIXED-SHAPES", .time_factor = kCompileTime);
  std::vector<Shape> water;
  for (const int m : {5, 13, 23}) {
    for (const int n : {5, 13, 23}) {
      for (const int k : {5, 13, 23}) water.push_back({m, n, k});
    }
  }
  KernelSweep sweep(backend);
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
  // A backend that samples a stack, near its ends or at even steps, takes these for stacks of one shape.
  Random random(job().seed);
  for (const Shape& stray : {Shape{9, 6, 6}, {6, 9, 6}, {6, 6, 9}, {4, 4, 4}}) {
    Workload nearly_uniform(job().seed, {{{6, 6, 6}, stray}, 1000, 3, false});
    std::vector<Product>& products = nearly_uniform.products;
    const Product odd_one = products[1];
    std::replace_if(
        products.begin(), products.end(), [&](const Product& p) { return p.shape == stray; },
        Product(products[0]));
    products[(products.size() / 4 + random.below(products.size() / 2)) | 1] = odd_one;
    sweep.multiply(Stack(backend, nearly_uniform));
  }
  sweep.finish();
}

TEST_P(Products, EveryEntryCountsOnce) {
  COVERS("KERNEL-STACK-SIZES", .time_factor = kCompileTime);
  KernelSweep sweep(backend);
  for (const int around : {2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096}) {
    for (const int entries : {around - 1, around, around + 1}) {
      sweep.multiply({{{5, 5, 5}}, entries, entries / 16 + 1});
      if (around <= 32 || job().full) sweep.multiply({{{23, 23, 23}}, entries, entries / 16 + 1});
    }
  }
  for (const int entries : {kLongestStack - 1, kLongestStack})
    sweep.multiply({{{5, 5, 5}}, entries, entries / 16});
  sweep.multiply({{job().full ? Shape{23, 23, 23} : Shape{13, 13, 13}}, kLongestStack, kLongestStack / 16});
  sweep.multiply({{{5, 5, 5}, {5, 13, 4}}, kLongestStack - 1, kLongestStack / 32});
  // Larger blocks have kernels of their own. The last stack has more than 2^31 operations.
  for (const int entries : {1, 513, 1024}) sweep.multiply({{{32, 32, 32}}, entries, 3});
  sweep.multiply({{{64, 64, 64}}, (1 << 30) / (64 * 64 * 64) + 1, 3});
  sweep.finish();
}

TEST_P(Products, SharedBlocksGetEverything) {
  COVERS("KERNEL-REPEATED-C", .time_factor = kCompileTime);
  KernelSweep sweep(backend);
  for (const int c_blocks : {1, 2, 17}) {
    // Long stacks, so that even two cores overlap on one block.
    sweep.multiply({{{5, 5, 5}}, kLongestStack, c_blocks, false});
    sweep.multiply({{{23, 23, 23}}, 2000, c_blocks, false});
  }
  sweep.multiply({{{81, 5, 7}}, 300, 2, false});
  for (const bool sorted : {false, true})
    sweep.multiply({{{5, 5, 5}, {5, 5, 13}, {5, 5, 2}}, 3000, 2, sorted});
  sweep.finish();
}

TEST_P(Products, QueuedLaunchesAddUp) {
  COVERS("KERNEL-REPEATED-LAUNCHES", .time_factor = kCompileTime);
  backend.start_kernels();
  constexpr int kLaunchesOfAMillion = 1000000 / kLongestStack + 1;
  const int rounds = job().full ? 400 : 40;
  // A backend may change to a faster kernel once a shape has proved common, and compile it meanwhile. So one
  // shape first gets a million products, and on a fast device many more, and the rounds go on for a
  // compiler's time. The mock is too slow for that.
  const double seconds = job().on_mock ? 0 : std::min(3.0, job().budget() / 2);
  const Stream stream(backend);
  if (!job().on_mock) {
    const Stack common(backend, {{{5, 5, 5}}, kLongestStack});
    int launches = 0;
    for (const Stopwatch busy; common.launch(stream);) {
      if (++launches % kLaunchesOfAMillion != 0) continue;
      stream.sync();
      if (launches >= 200 * kLaunchesOfAMillion || (launches > kLaunchesOfAMillion && busy.seconds() > 1))
        break;
    }
    stream.sync();
    common.expect_result(launches);
  }
  const std::vector<WorkloadPlan> plans = {
      {{{5, 5, 5}}, 500}, {{{23, 23, 23}}, 200}, {{{5, 5, 5}}, 3}, {{{81, 5, 7}}, 5}};
  std::vector<Stack> stacks;
  stacks.reserve(plans.size());
  for (const WorkloadPlan& plan : plans)
    stacks.emplace_back(backend, Workload(job().seed, plan, stacks.size()));
  const Stopwatch stopwatch;
  do {
    std::vector<int> accepted(stacks.size());
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < stacks.size(); ++i) accepted[i] += stacks[i].launch(stream) ? 1 : 0;
    }
    stream.sync();
    for (std::size_t i = 0; i < stacks.size(); ++i) {
      stacks[i].expect_result(accepted[i]);
      stacks[i].c.restore();  // Sums that went on growing would stop being exact.
    }
    if (accepted == std::vector<int>(stacks.size()))
      not_applicable("every stack was declined, with C untouched");
  } while (stopwatch.seconds() < seconds && !HasFailure());
}

TEST_P(Products, TeamLaunchesFromCold) {
  COVERS("KERNEL-THREADS", .time_factor = kCompileTime);
  KernelSweep sweep(backend);
  const std::array<Shape, kTeamSize> own = {{{5, 5, 5}, {13, 5, 13}, {4, 4, 4}, {81, 5, 7}}};
  std::array<std::vector<Stack>, kTeamSize> stacks;
  const auto prepare = [&](int thread) {
    backend.activate();
    for (const std::vector<Shape>& shapes :
         {std::vector<Shape>{{13, 13, 13}}, {own[thread]}, {{4, 4, 4}, {6, 6, 6}}}) {
      stacks[thread].emplace_back(backend, Workload(job().seed, {shapes, 30 + thread}, thread));
    }
  };
  const auto first_launches = [&](int thread) {
    for (const Stack& stack : stacks[thread]) sweep.multiply(stack);
  };
  // Threads that share one kernel object overwrite each other's arguments only if they meet often.
  const auto rush = [&](int thread) {
    const Stack& stack = stacks[thread].front();
    const Stream stream(backend);
    stack.c.restore();
    int accepted = 0;
    for (int round = 0; round < 300; ++round) accepted += stack.launch(stream) ? 1 : 0;
    stream.sync();
    stack.expect_result(accepted);
  };
  in_team({prepare, first_launches, rush});
  sweep.finish();
}

TEST_P(Products, ArraysStartAnywhere) {
  COVERS("KERNEL-INTERIOR-POINTERS", .time_factor = kCompileTime);
  sweep_shapes(backend, {{5, 5, 5}, {23, 23, 23}, {32, 32, 32}, {81, 5, 7}}, 30,
               {.interior = true, .transpose_on_device = true});
}

TEST_P(Products, InputsShareAnArray) {
  COVERS("KERNEL-INPUTS-MAY-SHARE", .time_factor = kCompileTime);
  const Stack stack = warmed_up(backend, WorkloadPlan().entries);
  Bytes both = stack.a.contents();
  both.insert(both.end(), stack.b.contents().begin(), stack.b.contents().end());
  const DeviceMemory shared(backend, both);
  stack.shift_offsets(&Product::b, static_cast<int>(stack.workload.a.size()));
  Operands operands = stack.operands();
  operands.a = operands.b = shared.data();
  const Stream stream(backend);
  const bool accepted = launch_products(stack.workload.plan, operands, stream, stream);
  stream.sync();
  stack.expect_result(accepted ? 1 : 0);
}

TEST_P(Products, ErrorIsRoundingAlone) {
  COVERS("KERNEL-ROUNDING", .time_factor = kCompileTime);
  KernelSweep sweep(backend);
  for (const Shape& shape :
       {Shape{5, 5, 5}, {23, 23, 23}, {32, 32, 32}, {81, 5, 7}, {5, 7, 81}, {96, 96, 96}}) {
    // The bound is relative, so it holds at any magnitude.
    for (const int exponent : {0, -400, 400}) {
      Workload workload(job().seed, {.shapes = {shape},
                                     .entries = shape.n > kKernelLimit ? 3 : WorkloadPlan().entries,
                                     .alpha = job().interface == Interface::dbm ? 0.7 : 1,
                                     .exact = false});
      for (Values* values : {&workload.a, &workload.c}) scale(*values, exponent);
      sweep.multiply(Stack(backend, workload));
    }
  }
  sweep.finish();
}

TEST_P(Products, SpecialValuesFollowIeee) {
  COVERS("KERNEL-IEEE-ARITHMETIC", .time_factor = kCompileTime);
  KernelSweep sweep(backend);
  Random random(job().seed);
  // Each dimension both fills the usual tiles and leaves them padded.
  std::vector<Shape> shapes = {{5, 5, 5},  {23, 23, 23}, {32, 32, 32}, {4, 4, 4},
                               {81, 5, 7}, {7, 5, 81},   {83, 81, 82}};
  for (const int m : {13, 16}) {
    for (const int n : {13, 16}) {
      for (const int k : {5, 16}) shapes.push_back({m, n, k});
    }
  }
  for (const Shape& shape : shapes) {
    Workload special(job().seed, {.shapes = {shape}, .entries = 12, .c_blocks = 12, .gap = NAN});
    // At the ends of a block, where its neighbour's padding reaches, and anywhere.
    const Product &one = special.products.front(), &other = special.products.back();
    special.a[one.a] = special.b[one.b + shape.k * shape.n - 1] = NAN;
    special.b[other.b + shape.k + 2] = special.a[other.a + random.below(shape.m * shape.k)] = INFINITY;
    std::fill_n(&special.b[one.b], shape.k, 0);
    sweep.multiply(Stack(backend, special));

    // Whole multiples of the smallest subnormal number still add up exactly.
    Workload tiny(job().seed, {{shape}});
    for (Values* values : {&tiny.a, &tiny.c}) scale(*values, -1074);
    sweep.multiply(Stack(backend, tiny));
  }
  sweep.finish();
}

TEST_P(Products, EmptyStackDoesNothing) {
  COVERS("KERNEL-EMPTY-STACK", .time_factor = kCompileTime, .judges_order = true);
  backend.start_kernels();
  const Stack stack(backend, WorkloadPlan{{{5, 5, 5}}, 0});
  const Stream stream(backend);
  std::vector<std::function<void()>> launches = {[&] { stack.launch(stream); }};
  if (job().interface == Interface::libsmm) {
    launches.emplace_back([&] {
      api().libsmm_acc_transpose.must(stack.entries.as<int>(), 0, 0, stack.a.as<void>(), dbcsr_type_real_8, 5,
                                      5, kKernelLimit, stream.handle());
    });
  }
  for (const std::function<void()>& launch : launches) launch();
  stream.sync();
  stack.expect_result(1);
  // Nor does it make a wait forget the work before it.
  LateDownload download(backend);
  Ordering ordering(backend);
  const Event event(backend);
  for (const std::function<void()>& launch : launches) {
    for (const bool by_event : {false, true}) {
      ordering.expect_ordered("a download before an empty launch", [&](Trial& trial) {
        download.start(trial, stream);
        launch();
        if (by_event) stream.record(event);
        trial.order([&] { by_event ? event.sync() : stream.sync(); });
        download.expect_arrived(trial);
      });
    }
  }
}

TEST_P(Products, AlphaScalesProducts) {
  COVERS("DBM-SCALES-BY-ALPHA", .time_factor = kCompileTime);
  KernelSweep sweep(backend);
  for (const std::vector<Shape>& shapes : {std::vector<Shape>{{5, 5, 5}},
                                           {{81, 5, 7}},
                                           {{4, 128, 4}},
                                           {{4, 4, 300}},
                                           {{81, 81, 81}},
                                           {{4, 4, 4}, {32, 32, 32}},
                                           {{4, 4, 4}, {81, 5, 7}, {5, 81, 100}}}) {
    for (const double alpha : {2.0, -0.25, 0.0, 1.0, -1.0, 0x1p-200, 0x1p200}) {
      Workload workload(job().seed, {.shapes = shapes, .entries = 12, .c_blocks = 2, .alpha = alpha});
      // C is of the products' size, so that the sums stay exact.
      for (double& value : workload.c) value *= alpha != 0 ? std::abs(alpha) : 1;
      sweep.multiply(Stack(backend, workload));
    }
    // These need all their digits.
    for (const double alpha : {1.0 / 3, 1 + 1e-10, -1 + 1e-10})
      sweep.multiply({.shapes = shapes, .entries = 12, .c_blocks = 2, .alpha = alpha, .exact = false});
  }
}

}  // namespace accord::check
