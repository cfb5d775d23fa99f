#include <algorithm>
#include <cmath>

#include "grids/problem.hpp"

namespace accord::grids {
namespace {

/// Bohr between the points of the finest level, as at a cutoff of 280 Ry.
constexpr double kFinestStep = 0.19;

class Draw {
 public:
  explicit Draw(std::uint64_t seed) : random(seed) {}
  double real(double least, double most) { return std::uniform_real_distribution(least, most)(random); }
  int whole(int least, int most) { return std::uniform_int_distribution(least, most)(random); }
  Vector3 vector(double most) { return {real(-most, most), real(-most, most), real(-most, most)}; }

  std::mt19937_64 random;
};

std::vector<GridLayout> draw_levels(const ProblemShape& shape, Draw& draw) {
  // A cube has points exactly on its rounded spheres, and a face-centred cell has zeros on its diagonal.
  const bool regular = shape.regular.value_or(draw.whole(0, 1) == 0);
  const double edge = shape.points * kFinestStep;
  Matrix3 cell{};
  for (int i = 0; i < 9; ++i) {
    const bool diagonal = i % 4 == 0;
    double& element = cell[i / 3][i % 3];
    if (regular) {
      element = shape.skewed ? (diagonal ? 0 : edge * std::sqrt(0.5)) : (diagonal ? edge : 0);
    } else {
      element = edge * (diagonal ? draw.real(0.8, 1.2) : shape.skewed ? draw.real(-0.25, 0.25) : 0);
    }
  }
  std::vector<GridLayout> levels;
  for (const int points : {shape.points, shape.points * 3 / 5, shape.points / 3}) {
    GridLayout& level =
        levels.emplace_back(cell, Index3{points, points + (regular ? 0 : 1), points + (regular ? 0 : 2)});
    for (int i = 0; i < 3 && shape.distributed; ++i) {
      level.local[i] = draw.whole(points / 2, i == 0 ? points - 1 : points);
      level.shift[i] += draw.whole(0, points);
      level.border[i] = draw.whole(1, std::max(points / 8, 1));
    }
  }
  return levels;
}

/// Whether the task's rounded sphere certainly lies inside the local grid.
bool fits_local_grid(const Problem& problem, const GridTask& task) {
  const GridLayout& level = problem.levels[task.level];
  const double a = problem.exponent(task.iatom, task.iset, task.ipgf);
  const double b = problem.exponent(task.jatom, task.jset, task.jpgf);
  for (int i = 0; i < 3; ++i) {
    const double centre =
        (problem.positions[task.iatom][i] + b / (a + b) * task.rab[i]) / level.dh[i][i] - level.shift[i];
    const double at = centre - level.global[i] * std::floor(centre / level.global[i]);
    const double reach = task.radius / level.dh[i][i] + 3;
    if (level.local[i] < level.global[i] && (at < reach || at + reach >= level.local[i])) return false;
  }
  return true;
}

}  // namespace

Problem random_problem(const ProblemShape& shape, std::uint64_t seed) {
  Draw draw(seed);
  Problem problem;
  problem.ortho = !shape.skewed;
  problem.levels = draw_levels(shape, draw);
  const int l = shape.max_l;
  const auto exponents = [&] { return std::vector{draw.real(0.3, 1), draw.real(1, 4)}; };
  const BasisSet::Set mixed{0, std::min(l, 1), exponents(), {2, 1}}, highest{l, l, {draw.real(0.5, 2)}, {1}};
  problem.kinds.emplace_back(std::vector{mixed, highest}, draw.random);
  problem.kinds.emplace_back(std::vector<BasisSet::Set>{{std::max(l - 1, 0), l, exponents(), {1, 1}}},
                             draw.random);
  problem.atom_kinds = {0, 1, 0};
  // The first atom lies on a point, and the others may be several periods away.
  problem.positions = {
      {}, draw.vector(2 * shape.points * kFinestStep), draw.vector(shape.points * kFinestStep)};
  for (int pair = 0; pair < 9; ++pair) problem.add_block(pair / 3, pair % 3);
  ++problem.matrix_size;  // A buffer may be longer than its blocks.

  for (int i = 0; i < shape.tasks; ++i) {
    GridTask task{};
    task.level = draw.whole(0, 1);
    task.block = draw.whole(0, 8);
    task.iatom = task.block / 3;
    task.jatom = task.block % 3;
    task.iset = draw.whole(1, static_cast<int>(problem.basis(task.iatom).npgf.size())) - 1;
    task.jset = draw.whole(1, static_cast<int>(problem.basis(task.jatom).npgf.size())) - 1;
    // The first set goes up to p, and each kind's last to max_l.
    if (shape.highest_only && l > 1) {
      task.iset = static_cast<int>(problem.basis(task.iatom).npgf.size()) - 1;
      task.jset = static_cast<int>(problem.basis(task.jatom).npgf.size()) - 1;
    }
    task.ipgf = draw.whole(1, problem.basis(task.iatom).npgf[task.iset]) - 1;
    task.jpgf = draw.whole(1, problem.basis(task.jatom).npgf[task.jset]) - 1;
    if (task.iatom != task.jatom || draw.whole(0, 1) == 0) task.rab = draw.vector(0.8);
    // The values at the edge are far from zero, so that each point shows. Some radii are too small to count.
    task.radius = kFinestStep * draw.real(i == 0 ? 0.98 * shape.reach : 0.1, shape.reach);
    // As in CP2K, only a task that lies inside the local grid has no mask.
    if (shape.distributed && (shape.skewed || !fits_local_grid(problem, task))) {
      task.border_mask = draw.whole(1, 63);
    }
    problem.tasks.push_back(task);
  }
  // In CP2K's order, which a backend may rely on.
  std::ranges::stable_sort(problem.tasks, {}, [](const GridTask& t) {
    return std::array{t.level, t.block, t.iset, t.jset};
  });
  return problem;
}

}  // namespace accord::grids
