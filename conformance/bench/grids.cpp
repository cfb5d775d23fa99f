// Making a list, collocating and integrating, for liquid water.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "grids/rig.hpp"
#include "trial.hpp"

namespace accord::bench {
namespace {

using grids::Problem;

/// The host's model takes microseconds for a point, so it checks blocks with about this many in all.
constexpr double kCheckedPoints = 5e4;

/// Neighbouring rows share their problem, which takes seconds to make.
const Problem& problem_of(const Water& water) {
  static std::optional<std::pair<Water, Problem>> latest;
  if (!latest || latest->first != water)
    latest.emplace(water, grids::water(water.molecules, water.basis, water.skewed, 1));
  return latest->second;
}

/// The problem with the tasks of a few blocks only. Each of those has points.
Problem sample_of(const Problem& whole) {
  std::vector<double> points(whole.block_offsets.size());
  for (const grids::GridTask& task : whole.tasks) {
    const double steps = task.radius / whole.levels[task.level].dh[0][0];
    if (steps > 2) points[task.block] += 4 * std::pow(steps, 3);
  }
  std::vector<size_t> blocks(points.size());
  std::iota(blocks.begin(), blocks.end(), 0);
  std::erase_if(blocks, [&](size_t block) { return points[block] == 0; });
  std::ranges::shuffle(blocks, std::mt19937(1));
  double left =
      std::max(kCheckedPoints, points[std::ranges::min(blocks, {}, [&](size_t b) { return points[b]; })]);
  std::vector<bool> chosen(points.size());
  for (const size_t block : blocks) {
    chosen[block] = points[block] <= left;
    if (chosen[block]) left -= points[block];
  }
  Problem sample = whole;
  std::erase_if(sample.tasks, [&](const grids::GridTask& task) { return !chosen[task.block]; });
  return sample;
}

/// Makes all of a matrix zero but the blocks that the tasks use.
void keep_blocks(std::vector<double>& matrix, const Problem& sample) {
  std::vector<double> kept(matrix.size());
  for (const grids::GridTask& task : sample.tasks) {
    const int offset = sample.block_offsets[task.block];
    std::copy_n(&matrix[offset], sample.basis(task.iatom).nsgf * sample.basis(task.jatom).nsgf,
                &kept[offset]);
  }
  matrix = std::move(kept);
}

// Against the largest value, however small: the sample may hold only atoms that are far apart.
void expect_close(const std::vector<double>& actual, const std::vector<double>& expected) {
  if (!grids::difference(actual, expected, 1e-9, 0).empty()) throw std::runtime_error("wrong result");
}

class GridTrial : public Trial {
 public:
#define ACCORD_EXPORTED(name) BENCH_FUNCTION(backend, name)
  GridTrial(const TimedBackend& backend, const Row& row)
      : kind_(row.kind),
        rig_(ACCORD_GRID_CALLS(ACCORD_EXPORTED), problem_of(row.water)),
        forces_(3 * rig_.problem.positions.size()) {}
#undef ACCORD_EXPORTED

  void run(int repetitions) override {
    for (int i = 0; i < repetitions; ++i) {
      if (kind_ == Kind::make_list) {
        rig_.call_create();
      } else if (kind_ == Kind::collocate) {
        rig_.call_collocate(GRID_FUNC_AB);
      } else {
        rig_.call_integrate(false, kind_ >= Kind::forces ? forces_.data() : nullptr,
                            kind_ == Kind::virial ? virial_.data() : nullptr);
      }
    }
  }

  // The list stays the one that was timed. A density of zero keeps the other blocks out of the sums.
  void verify() override {
    const Problem sample = sample_of(rig_.problem);
    keep_blocks(rig_.density, sample);
    if (kind_ <= Kind::collocate) {
      const grids::Grids actual = rig_.collocate(GRID_FUNC_AB),
                         expected = grids::collocate_on_host(sample, GRID_FUNC_AB, rig_.density);
      for (size_t level = 0; level < expected.size(); ++level) expect_close(actual[level], expected[level]);
      return;
    }
    grids::Integrals actual = rig_.integrate(false, kind_ >= Kind::forces, kind_ == Kind::virial);
    const grids::Integrals expected = grids::integrate_on_host(sample, false, rig_.density, rig_.potential);
    keep_blocks(actual.hab, sample);
    expect_close(actual.hab, expected.hab);
    if (kind_ >= Kind::forces) expect_close(actual.forces, expected.forces);
    if (kind_ == Kind::virial) expect_close(actual.virial, expected.virial);
  }

 private:
  Kind kind_;
  grids::Rig rig_;
  std::vector<double> forces_;
  std::array<double, 9> virial_{};
};

}  // namespace

std::unique_ptr<Trial> grid_trial(const TimedBackend& backend, const Row& row) {
  return std::make_unique<GridTrial>(backend, row);
}

}  // namespace accord::bench
