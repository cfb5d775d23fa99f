// The arguments of grid_gpu_create_task_list, as values.
#pragma once

#include <accord/grid.h>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <vector>

namespace accord::grids {

using Vector3 = std::array<double, 3>;
using Matrix3 = std::array<Vector3, 3>;
using Index3 = std::array<int, 3>;

struct BasisSet {
  struct Set {
    int lmin, lmax;
    std::vector<double> exponents;
    std::vector<int> shells;  ///< The contracted shells of each l from lmin on.
  };

  /// The coefficients are random, and zero wherever a real contraction has a zero for its angular momentum.
  BasisSet(const std::vector<Set>& sets, std::mt19937_64& random);

  int nsgf = 0, maxco = 0, maxpgf = 0;
  std::vector<int> lmin, lmax, npgf, nsgf_set, first_sgf;
  std::vector<double> sphi, zet;
};

struct GridLayout {
  /// The rows of `cell` are its edges. The whole grid is local.
  GridLayout(const Matrix3& cell, Index3 points);
  size_t size() const { return size_t(local[0]) * local[1] * local[2]; }

  Index3 global, local, shift{}, border{};
  Matrix3 dh, dh_inv;
};

/// Its indices count from 0.
struct GridTask {
  int level, iatom, jatom, iset, jset, ipgf, jpgf, border_mask, block;
  double radius;
  Vector3 rab;
};

struct Problem {
  const BasisSet& basis(int atom) const { return kinds[atom_kinds[atom]]; }
  double exponent(int atom, int set, int pgf) const {
    return basis(atom).zet[set * basis(atom).maxpgf + pgf];
  }
  /// Returns the new block's number.
  int add_block(int iatom, int jatom);

  bool ortho = true;
  std::vector<BasisSet> kinds;
  std::vector<int> atom_kinds;
  std::vector<Vector3> positions;
  std::vector<GridLayout> levels;
  std::vector<GridTask> tasks;
  std::vector<int> block_offsets;
  size_t matrix_size = 0;
};

/// A problem as the arrays that the interface takes, so that making them is no part of the call.
class ListArguments {
 public:
  explicit ListArguments(Problem problem);
  ListArguments(const ListArguments&) = delete;
  ListArguments& operator=(const ListArguments&) = delete;

  const Problem& problem() const { return problem_; }
  void call(const std::function<decltype(grid_gpu_create_task_list)>& create, void** list) const;
  /// Overwrites the real numbers in the arrays with zeros. The basis sets stay.
  void clear();

 private:
  Problem problem_;
  std::vector<grid_basis_set> basis_sets_;
  std::vector<int> atom_kinds_;
  std::array<std::vector<int>, 9> of_tasks_;
  std::array<std::vector<int>, 4> of_levels_;
  std::vector<double> positions_, radius_, rab_, dh_, dh_inv_;
};

std::vector<double> random_values(size_t count, std::mt19937_64& random);

enum class WaterBasis { tzv2p, molopt };
/// Tasks as CP2K lists them for liquid water, with TZV2P at cutoffs of 280 and 30 Ry, or DZVP-MOLOPT-SR at
/// 400 and 50.
Problem water(int molecules, WaterBasis basis, bool skewed, std::uint64_t seed);

struct ProblemShape {
  int tasks = 12;
  int max_l = 2;
  bool skewed = false;
  bool distributed = false;          ///< The local grid is a part of the whole, and tasks have border masks.
  int points = 20;                   ///< Along an axis of the finest level, roughly.
  double reach = 6;                  ///< The greatest radius, in steps.
  bool highest_only = false;         ///< Every task has max_l on both sides.
  std::optional<bool> regular = {};  ///< Whether the cell is a cube, or face-centred. By default it is drawn.
};
/// Three atoms of two kinds on three levels, of which the last has no task.
Problem random_problem(const ProblemShape& shape, std::uint64_t seed);

}  // namespace accord::grids
