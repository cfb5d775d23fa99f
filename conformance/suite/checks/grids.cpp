// Collocate and integrate, against sums that go point by point.
#include "checks/common.hpp"
#include "grids/rig.hpp"

namespace accord::check {
namespace {

using grids::Problem;
using grids::ProblemShape;
using grids::Rig;

// Those of CP2K's grid_unittest.
constexpr double kGridTolerance = 1e-12, kForceTolerance = 1e-8;

void expect_sums(const std::string& what, const std::vector<double>& actual,
                 const std::vector<double>& expected, double tolerance = kGridTolerance) {
  const std::string wrong = grids::difference(actual, expected, tolerance);
  if (!wrong.empty()) ADD_FAILURE() << what << ": " << wrong;
}

void expect_collocated(Rig& rig, grid_func function = GRID_FUNC_AB) {
  const grids::Grids actual = rig.collocate(function),
                     expected = collocate_on_host(rig.problem, function, rig.density);
  for (size_t i = 0; i < expected.size(); ++i)
    expect_sums(fmt::format("level {} of collocate with func {}", i + 1, int{function}), actual[i],
                expected[i]);
}

struct Wanted {
  bool tau = false, forces = false, virial = false;
};

void expect_integrated(Rig& rig, Wanted wanted = {}) {
  const grids::Integrals actual = rig.integrate(wanted.tau, wanted.forces, wanted.virial),
                         expected = integrate_on_host(rig.problem, wanted.tau, rig.density, rig.potential);
  const std::string call = wanted.tau ? " of integrate with tau" : " of integrate";
  expect_sums("hab" + call, actual.hab, expected.hab);
  if (wanted.forces) expect_sums("forces" + call, actual.forces, expected.forces, kForceTolerance);
  if (wanted.virial) expect_sums("virial" + call, actual.virial, expected.virial, kForceTolerance);
}

void expect_both(Rig& rig) {
  expect_collocated(rig);
  expect_integrated(rig);
}

}  // namespace

class GridSums : public CheckTest {
 protected:
  grids::GridCalls calls() const {
#define ACCORD_OF_API(name) std::cref(api().name)
    return ACCORD_GRID_CALLS(ACCORD_OF_API);
#undef ACCORD_OF_API
  }

  // A backend may compile a kernel for each sum of angular momenta. Without --full, all tasks have the
  // highest.
  Problem draw(ProblemShape shape, std::uint64_t variant = 0) const {
    shape.highest_only = !job().full;
    return grids::random_problem(shape, job().seed + variant);
  }

  // On several problems, which differ in their cells.
  void on_problems(ProblemShape shape, const std::function<void(Rig&)>& body) const {
    for (int variant = 0; variant < (job().full ? 8 : 2); ++variant) {
      shape.regular = variant % 2 == 0;
      Rig rig(calls(), draw(shape, variant));
      body(rig);
    }
  }

  void expect_functions(int first, int last) const {
    Rig rig(calls(), draw({.tasks = 8, .max_l = job().full ? 2 : 0, .reach = 4}));
    for (const grid_func function : grids::all_functions()) {
      if (first <= function && function <= last) expect_collocated(rig, function);
    }
  }

  ProblemShape shape_up_to(int max_l) const { return {.max_l = job().full ? 2 : max_l, .reach = 5}; }
};
CHECKS_OF(GridSums);

#define COVERS_GRID(requirement) COVERS(requirement, .time_factor = 10, .once_on_mock = true)

TEST_P(GridSums, CollocateGivesTheDensity) {
  COVERS_GRID("GRID-COLLOCATE");
  on_problems({.tasks = 20, .max_l = 1}, [](Rig& rig) { expect_collocated(rig); });
}

TEST_P(GridSums, IntegrateGivesTheMatrix) {
  COVERS_GRID("GRID-INTEGRATE");
  on_problems({.tasks = 20, .max_l = 1}, [](Rig& rig) { expect_integrated(rig); });
}

TEST_P(GridSums, IntegrateGivesForces) {
  COVERS_GRID("GRID-FORCES");
  on_problems(shape_up_to(1), [](Rig& rig) { expect_integrated(rig, {.forces = true}); });
}

TEST_P(GridSums, IntegrateGivesTheVirial) {
  COVERS_GRID("GRID-VIRIAL");
  // That of s functions is symmetric.
  on_problems(shape_up_to(1), [](Rig& rig) { expect_integrated(rig, {.forces = true, .virial = true}); });
}

TEST_P(GridSums, TauTakesGradients) {
  COVERS_GRID("GRID-TAU");
  on_problems(shape_up_to(0), [](Rig& rig) {
    expect_collocated(rig, GRID_FUNC_DADB);
    expect_integrated(rig, {.tau = true});
    expect_integrated(rig, {.tau = true, .forces = true, .virial = true});
  });
}

TEST_P(GridSums, DerivativesAreCollocated) {
  COVERS_GRID("GRID-DERIVATIVES");
  expect_functions(GRID_FUNC_DABpADB_X, GRID_FUNC_DZDZ);
}

TEST_P(GridSums, CurrentsAreCollocated) {
  COVERS_GRID("GRID-CURRENTS");
  expect_functions(GRID_FUNC_ADBmDAB_X, GRID_FUNC_ARDBmDARB_ZZ);
}

TEST_P(GridSums, OneSidedDerivativesAreCollocated) {
  COVERS_GRID("GRID-ONE-SIDED-DERIVATIVES");
  expect_functions(GRID_FUNC_DAB_X, GRID_FUNC_CORE_Z);
}

TEST_P(GridSums, SkewedCellsHaveTrueSpheres) {
  COVERS_GRID("GRID-SKEWED-CELLS");
  on_problems({.max_l = 1, .skewed = true}, expect_both);
}

TEST_P(GridSums, BordersAreLeftOut) {
  COVERS_GRID("GRID-BORDER-MASKS");
  for (const bool skewed : {false, true})
    on_problems({.tasks = 40, .max_l = 1, .skewed = skewed, .distributed = true}, expect_both);
}

TEST_P(GridSums, SpheresWrapRoundTheCell) {
  COVERS_GRID("GRID-SPHERES-WRAP");
  Problem problem = draw({.tasks = 2, .max_l = 0, .points = 9, .reach = 14});
  // Wide enough for the farthest period to show.
  for (grids::BasisSet& basis : problem.kinds) std::ranges::fill(basis.zet, 0.1);
  Rig rig(calls(), problem);
  expect_both(rig);
}

TEST_P(GridSums, HighAngularMomentaAreRight) {
  COVERS_GRID("GRID-HIGH-MOMENTA");
  Rig rig(calls(), draw({.tasks = job().full ? 12 : 2, .max_l = 5, .reach = 4}));
  expect_both(rig);
}

// A block in a small periodic cell has hundreds.
TEST_P(GridSums, BlocksMayHaveManyTasks) {
  COVERS_GRID("GRID-CROWDED-BLOCKS");
  Rig rig(calls(), draw({.tasks = 2000, .max_l = 0, .points = 12, .reach = 1.5}));
  expect_collocated(rig);
  expect_integrated(rig, {.forces = true});
}

TEST_P(GridSums, ListIsMadeAgainInPlace) {
  COVERS_GRID("GRID-LIST-REUSE");
  void* list = nullptr;
  int step = 0;
  for (const int size : {2, 4, 4, 1}) {
    Rig rig(calls(), draw({.tasks = 8 * size, .max_l = 0, .points = 6 + 4 * size}, step++), list);
    expect_both(rig);
    list = std::exchange(rig.list, nullptr);
  }
  api().grid_gpu_free_task_list(list);
}

TEST_P(GridSums, ListsAreIndependentOfArgumentsAndEachOther) {
  COVERS_GRID("GRID-LIST-STANDS-ALONE");
  Rig first(calls(), draw({.max_l = 0}));
  first.clear_arguments();
  {
    Rig second(calls(), draw({.tasks = 20, .max_l = 0, .points = 12}, 1));
    expect_both(first);
    expect_both(second);
  }
  expect_both(first);
}

TEST_P(GridSums, TasksMayComeInAnyOrder) {
  COVERS_GRID("GRID-ANY-TASK-ORDER");
  Problem problem = draw({.tasks = 40, .max_l = 0});
  std::ranges::shuffle(problem.tasks, std::mt19937_64(job().seed));
  Rig rig(calls(), problem);
  expect_both(rig);
}

TEST_P(GridSums, ResultsRepeatBitForBit) {
  COVERS_GRID("GRID-SAME-BITS");
  Rig rig(calls(), draw({.tasks = 500, .max_l = 0, .points = 12, .reach = 2}));
  const auto results = [&] {
    grids::Integrals integrals = rig.integrate(false, true, false);
    return std::tuple(rig.collocate(GRID_FUNC_AB), std::move(integrals.hab), std::move(integrals.forces));
  };
  const auto first = results();
  for (int run = 0; run < 3; ++run) ASSERT_TRUE(results() == first) << "the results of two calls differ";
}

#undef COVERS_GRID

}  // namespace accord::check
