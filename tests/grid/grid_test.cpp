#include <accord/accord.h>
#include <gmock/gmock.h>

#include <numeric>
#include <utility>

#include "grids/rig.hpp"

namespace accord::grids {
namespace {

// Device memory begins inside its allocation, as a pool's may.
GridCalls linked_calls() {
#define LINKED(name) name
  GridCalls calls = ACCORD_GRID_CALLS(LINKED);
  calls.allocate_device = [](void** memory, size_t bytes) {
    offloadMalloc(memory, bytes + sizeof(double));
    *memory = static_cast<double*>(*memory) + 1;
  };
  calls.free_device = [](void* memory) { offloadFree(static_cast<double*>(memory) - 1); };
  return calls;
}

struct LinkedRig : Rig {
  explicit LinkedRig(const Problem& tasks, void* earlier = nullptr) : Rig(linked_calls(), tasks, earlier) {}
};

// CP2K's tolerance.
void expect_near(const std::vector<double>& actual, const std::vector<double>& expected, const char* what) {
  EXPECT_EQ(difference(actual, expected, 1e-12), "") << what;
}

bool has_values(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return std::abs(value) > 1e-6; });
}

void expect_collocated(Rig& rig, grid_func function = GRID_FUNC_AB) {
  SCOPED_TRACE(function);
  const Grids actual = rig.collocate(function),
              expected = collocate_on_host(rig.problem, function, rig.density);
  EXPECT_TRUE(std::ranges::any_of(expected, has_values));
  for (size_t i = 0; i < expected.size(); ++i) expect_near(actual[i], expected[i], "point");
}

void expect_integrated(Rig& rig, bool tau = false, bool forces = false, bool virial = false) {
  SCOPED_TRACE(testing::Message() << "tau " << tau << ", forces " << forces << ", virial " << virial);
  const Integrals actual = rig.integrate(tau, forces, virial);
  const Integrals expected = integrate_on_host(rig.problem, tau, rig.density, rig.potential);
  EXPECT_TRUE(has_values(expected.hab));
  expect_near(actual.hab, expected.hab, "element");
  if (forces) expect_near(actual.forces, expected.forces, "force");
  if (virial) expect_near(actual.virial, expected.virial, "virial");
}

class Cells : public testing::TestWithParam<std::tuple<bool, bool>> {
 protected:
  static Problem draw(ProblemShape shape, std::uint64_t seed = 1) {
    std::tie(shape.skewed, shape.distributed) = GetParam();
    return random_problem(shape, seed);
  }
};
INSTANTIATE_TEST_SUITE_P(All, Cells, testing::Combine(testing::Bool(), testing::Bool()));

TEST_P(Cells, CollocateEveryFunction) {
  LinkedRig rig(draw({.tasks = 8, .reach = 4}));
  for (const grid_func function : all_functions()) expect_collocated(rig, function);
}

TEST_P(Cells, IntegrateWithEveryOption) {
  LinkedRig rig(draw({.max_l = 1, .reach = 5}));
  for (int options = 0; options < 8; ++options) expect_integrated(rig, options & 1, options & 2, options & 4);
}

TEST_P(Cells, ListsOfAllKindsReuseOneAnother) {
  void* list = nullptr;
  for (int seed = 2; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    LinkedRig rig(draw({.tasks = 8 * seed, .max_l = seed % 3, .points = 7 * seed}, seed), list);
    expect_collocated(rig);
    expect_integrated(rig);
    list = std::exchange(rig.list, nullptr);
  }
  grid_gpu_free_task_list(list);
}

// More than 32 steps, so that each loop over a table's worth of points repeats.
TEST_P(Cells, WideSpheresWrapManyTimes) {
  Problem problem = draw({.tasks = 1, .max_l = 0, .points = 15, .reach = 42});
  problem.tasks[0].level = 0;
  for (BasisSet& basis : problem.kinds) std::ranges::fill(basis.zet, 0.02);
  LinkedRig rig(problem);
  expect_collocated(rig);
  expect_integrated(rig);
}

TEST_P(Cells, SteepGaussiansUnderflowHarmlessly) {
  Problem problem = draw({.tasks = 30, .max_l = 1});
  for (BasisSet& basis : problem.kinds) basis.zet[0] = 900;
  LinkedRig rig(problem);
  expect_collocated(rig);
  expect_integrated(rig);
}

// Its radius is far beyond where it has died out, so that a ratio between neighbours would overflow.
TEST(Limits, ANarrowGaussianInAWideSphere) {
  Problem problem = random_problem({.tasks = 1, .max_l = 0, .skewed = true, .points = 60, .reach = 60}, 1);
  problem.tasks[0].level = 0;
  problem.tasks[0].rab = {};
  for (BasisSet& basis : problem.kinds) std::ranges::fill(basis.zet, 100);
  LinkedRig rig(problem);
  expect_collocated(rig);
  expect_integrated(rig);
}

// More tasks than one chunk of the matrices has, and than one of the host's threads takes.
TEST(Lists, OfManyTasksGoInChunks) {
  LinkedRig rig(
      random_problem({.tasks = 400'000, .max_l = 0, .skewed = true, .points = 12, .reach = 0.9}, 1));
  expect_collocated(rig);
  expect_integrated(rig, false, true);
}

// More images than a group tests at once, and more than a range holds.
TEST_P(Cells, CrowdedTilesGiveTheSameBitsEveryTime) {
  const Problem problem = draw({.tasks = 3000, .max_l = 0, .points = 12, .reach = 1.5});
  LinkedRig rig(problem), again(problem);
  expect_collocated(rig);
  expect_integrated(rig, false, true, true);
  EXPECT_EQ(rig.collocate(GRID_FUNC_AB), again.collocate(GRID_FUNC_AB));
  const Integrals first = rig.integrate(false, true, true), second = again.integrate(false, true, true);
  EXPECT_EQ(std::tie(first.hab, first.forces, first.virial),
            std::tie(second.hab, second.forces, second.virial));
}

TEST_P(Cells, HighAngularMomenta) {
  LinkedRig rig(draw({.tasks = 4, .max_l = 5, .reach = 4}, 3));
  expect_collocated(rig, GRID_FUNC_DADB);
  expect_integrated(rig, false, true, true);
}

TEST(Limits, TheHighestAngularMomentum) {
  Problem problem = random_problem({.tasks = 1, .max_l = 18, .reach = 7}, 1);
  problem.tasks[0] = {1, 0, 2, 1, 1, 0, 0, 0, 2, problem.tasks[0].radius, {0.1, -0.1, 0.05}};
  LinkedRig rig(problem);
  expect_collocated(rig);
  expect_integrated(rig, false, true);
}

TEST(Lists, MayHaveAnyOrderAndBlocksThatCoincide) {
  Problem problem = random_problem({.tasks = 20, .max_l = 1}, 1);
  std::ranges::shuffle(problem.tasks, std::mt19937(1));
  std::ranges::fill(problem.block_offsets, 3);
  LinkedRig rig(problem);
  expect_collocated(rig);
  expect_integrated(rig, false, true);
}

TEST(Lists, WithNoTaskGiveZeros) {
  LinkedRig rig(random_problem({.tasks = 0}, 1));
  EXPECT_THAT(rig.collocate(GRID_FUNC_AB), testing::Each(testing::Each(0.0)));
  const Integrals results = rig.integrate(false, true, true);
  EXPECT_THAT((Grids{results.hab, results.forces, results.virial}), testing::Each(testing::Each(0.0)));
}

TEST(Brief, BothCallsAreRightAndCounted) {
  for (const bool skewed : {false, true}) {
    Problem problem = random_problem({.tasks = 5, .max_l = 0, .skewed = skewed, .points = 12, .reach = 3}, 1);
    for (GridTask& task : problem.tasks) task.radius = 0.55;
    const long long before = accord_counter("grid tasks");
    LinkedRig rig(problem);
    expect_collocated(rig);
    expect_integrated(rig, false, true, true);
    EXPECT_EQ(accord_counter("grid tasks") - before, 10);
  }
}

// For the mock to fail each call. The library then has to abort, or be right.
TEST(Swept, BothCalls) {
  LinkedRig rig(random_problem({.tasks = 3, .max_l = 0, .points = 9, .reach = 3}, 1));
  expect_collocated(rig);
  expect_integrated(rig, false, true);
}

// On a device of 1 MiB, whose memory the tasks alone would fill.
TEST(SmallDevice, TakesAListInParts) {
  LinkedRig rig(random_problem({.tasks = 12000, .max_l = 0, .points = 9, .reach = 0.9}, 1));
  expect_collocated(rig);
  expect_integrated(rig, false, true, true);
}

TEST(BadInput, IsNamed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto make = [](const auto& damage) {
    Problem problem = random_problem({}, 1);
    damage(problem, problem.tasks[4]);
    const LinkedRig rig(problem);
  };
  EXPECT_DEATH(make([](auto&, auto& t) { t.level = 3; }),
               "grid_gpu_create_task_list: task 5: level is 4, outside 1 to 3");
  EXPECT_DEATH(make([](auto&, auto& t) { t.jpgf = 2; }), "task 5: jpgf is 3");
  EXPECT_DEATH(make([](auto&, auto& t) { t.rab[1] = NAN; }), "task 5: rab is not finite");
  EXPECT_DEATH(make([](auto&, auto& t) { t.radius = 1e9; }), "task 5: its radius .* limit of 4096");
  EXPECT_DEATH(make([](auto& p, auto&) { p.kinds[1].lmax[0] = 19; }), "basis set 2: set 1: lmax is 19");
  EXPECT_DEATH(make([](auto& p, auto&) { p.levels[1].dh[0][0] *= 2; }), "level 2: dh_inv is not the inverse");
  EXPECT_DEATH(make([](auto& p, auto&) { p.levels[0].local[2] = 2; }),
               "task [0-9]+: its sphere leaves the local grid");
  EXPECT_DEATH(make([](auto& p, auto&) { std::iota(p.block_offsets.begin(), p.block_offsets.end(), 0); }),
               "task [0-9]+: its block at [0-9] lies inside");
  const auto call = [](const auto& damage, int function) {
    LinkedRig rig(random_problem({}, 1));
    damage(rig);
    rig.collocate(static_cast<grid_func>(function));
  };
  EXPECT_DEATH(call([](Rig&) {}, 414), "func is 414");
  EXPECT_DEATH(call([](Rig& rig) { rig.pab.size = 8; }, 100), "pab has 8 bytes, but the list needs");
  EXPECT_DEATH(call([](Rig& rig) { rig.grids.pop_back(); }, 100), "nlevels is 2, but the list has 3");
}

}  // namespace
}  // namespace accord::grids
