#include <algorithm>
#include <cmath>
#include <numbers>

#include "grids/problem.hpp"

namespace accord::grids {
namespace {

constexpr double kBohrPerMolecule = 5.8647;  // The edge of a molecule's cube, at 1 g/cm^3.
constexpr double kBond = 1.81, kBondAngle = 104.5 * std::numbers::pi / 180;
// What CP2K derives from EPS_DEFAULT 1e-12.
constexpr double kMinOrbital = 1e-6, kMinDensity = 1e-12;

/// Oxygen and hydrogen, with the exponents of the published sets to three digits.
std::vector<BasisSet> water_kinds(WaterBasis basis, std::mt19937_64& random) {
  using Sets = std::vector<BasisSet::Set>;
  if (basis == WaterBasis::tzv2p) {
    return {{Sets{{0, 1, {10.3, 3.75, 1.33, 0.456, 0.146}, {3, 3}}, {2, 2, {2.31, 0.645}, {2}}}, random},
            {Sets{{0, 0, {10.9, 3.10, 0.987, 0.345, 0.149}, {3}}, {1, 1, {1.41, 0.388}, {2}}}, random}};
  }
  return {{Sets{{0, 2, {10.4, 3.85, 1.39, 0.497, 0.162}, {2, 2, 1}}}, random},
          {Sets{{0, 1, {10.1, 2.68, 0.792, 0.239, 0.0822}, {2, 1}}}, random}};
}

/// The shortest transform with no factor above 5 that resolves the cutoff.
int points_for(double edge, double rydberg) {
  for (int points = 2 * static_cast<int>(edge * std::sqrt(rydberg) / (2 * std::numbers::pi)) + 1;; ++points) {
    int rest = points;
    for (const int factor : {2, 3, 5}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return points;
  }
}

/// Where (r + shift)^l exp(-exponent r^2) falls to `least`.
double radius_of(int l, double shift, double exponent, double least) {
  double radius = 10;
  for (int i = 0; i < 4; ++i) {
    radius =
        std::sqrt(std::max(l * std::log(std::max(radius + shift, 1.0)) - std::log(least), 0.0) / exponent);
  }
  return radius;
}

/// Molecules near the sites of a cubic lattice, in random directions.
void place_molecules(Problem& problem, int molecules, const Matrix3& cell, std::mt19937_64& random) {
  const int side = static_cast<int>(std::ceil(std::cbrt(molecules) - 1e-9)), sites = side * side * side;
  for (int molecule = 0; molecule < molecules; ++molecule) {
    const int site = static_cast<int>(long{molecule} * sites / molecules);
    const Index3 at = {site % side, site / side % side, site / side / side};
    const std::vector<double> noise = random_values(5, random);
    Vector3 oxygen{};
    for (int i = 0; i < 9; ++i)
      oxygen[i % 3] += (at[i / 3] + 0.5 + 0.1 * noise[i / 3]) / side * cell[i / 3][i % 3];
    problem.positions.push_back(oxygen);
    for (const double bend : {0.0, kBondAngle}) {
      const double polar = std::acos(noise[3]) + bend, turn = std::numbers::pi * noise[4];
      problem.positions.push_back({oxygen[0] + kBond * std::sin(polar) * std::cos(turn),
                                   oxygen[1] + kBond * std::sin(polar) * std::sin(turn),
                                   oxygen[2] + kBond * std::cos(polar)});
    }
    problem.atom_kinds.insert(problem.atom_kinds.end(), {0, 1, 1});
  }
}

struct Orbital {
  int set, pgf, l;
  double exponent, radius;
};

std::vector<Orbital> orbitals_of(const BasisSet& basis) {
  std::vector<Orbital> orbitals;
  for (int set = 0; set < static_cast<int>(basis.npgf.size()); ++set) {
    for (int pgf = 0; pgf < basis.npgf[set]; ++pgf) {
      const int l = basis.lmax[set];
      const double exponent = basis.zet[set * basis.maxpgf + pgf];
      // The norm of an s function, and a share of the contraction.
      const double weight = 0.5 * std::pow(2 * exponent / std::numbers::pi, 0.75);
      orbitals.push_back({set, pgf, l, exponent, radius_of(l, 0, exponent, kMinOrbital / weight)});
    }
  }
  return orbitals;
}

class TaskMaker {
 public:
  TaskMaker(Problem& problem, std::vector<double> largest_exponents)
      : problem_(problem),
        largest_exponents_(std::move(largest_exponents)),
        orbitals_{orbitals_of(problem.kinds[0]), orbitals_of(problem.kinds[1])} {}

  double farthest_pair() const {
    return 2 * std::max(std::ranges::max(orbitals_[0], {}, &Orbital::radius).radius,
                        std::ranges::max(orbitals_[1], {}, &Orbital::radius).radius);
  }

  /// `block` is -1 until the pair of atoms has a task.
  void add_pair(int iatom, int jatom, const Vector3& rab, double distance, int& block) {
    for (const Orbital& a : orbitals_[problem_.atom_kinds[iatom]]) {
      for (const Orbital& b : orbitals_[problem_.atom_kinds[jatom]]) {
        if (distance > a.radius + b.radius) continue;
        const double exponent = a.exponent + b.exponent;
        const double prefactor = std::exp(-a.exponent * b.exponent / exponent * distance * distance);
        const double shift =
            distance * (a.l * b.exponent + b.l * a.exponent) / exponent / std::max(a.l + b.l, 1);
        const double radius =
            radius_of(a.l + b.l, shift, exponent, kMinDensity / std::max(prefactor, kMinDensity));
        const auto fine_enough =
            std::ranges::count_if(largest_exponents_, [&](double most) { return exponent <= most; });
        if (block < 0) block = problem_.add_block(iatom, jatom);
        problem_.tasks.push_back({std::max(static_cast<int>(fine_enough) - 1, 0), iatom, jatom, a.set, b.set,
                                  a.pgf, b.pgf, 0, block, radius, rab});
      }
    }
  }

 private:
  Problem& problem_;
  std::vector<double> largest_exponents_;
  std::array<std::vector<Orbital>, 2> orbitals_;
};

}  // namespace

Problem water(int molecules, WaterBasis basis, bool skewed, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const double edge = kBohrPerMolecule * std::cbrt(molecules), lean = skewed ? 0.2 * edge : 0;
  const Matrix3 cell = {{{edge, 0, 0}, {lean, edge, 0}, {lean, lean, edge}}};
  Problem problem;
  problem.ortho = !skewed;
  problem.kinds = water_kinds(basis, random);
  place_molecules(problem, molecules, cell, random);
  const auto [cutoff, relative_cutoff] =
      basis == WaterBasis::tzv2p ? std::pair(280.0, 30.0) : std::pair(400.0, 50.0);
  std::vector<double> largest_exponents;
  for (const double divisor : {1, 3, 9, 27}) {
    const int points = points_for(edge, cutoff / divisor);
    problem.levels.emplace_back(cell, Index3{points, points, points});
    largest_exponents.push_back(cutoff / divisor / relative_cutoff);
  }

  TaskMaker maker(problem, largest_exponents);
  const double farthest = maker.farthest_pair();
  const int atoms = 3 * molecules, cells = 1 + static_cast<int>((farthest + 2 * kBond + 2 * lean) / edge),
            span = 2 * cells + 1;
  for (int iatom = 0; iatom < atoms; ++iatom) {
    // Each pair once, in either order, as on a chequerboard.
    for (int jatom = 0; jatom < atoms; ++jatom) {
      if (iatom != jatom && (iatom < jatom) == ((iatom + jatom) % 2 == 0)) continue;
      int block = -1;
      for (int image = 0; image < span * span * span; ++image) {
        const Index3 n = {image % span - cells, image / span % span - cells, image / span / span - cells};
        Vector3 rab;
        for (int i = 0; i < 3; ++i) {
          rab[i] = problem.positions[jatom][i] - problem.positions[iatom][i] + n[0] * cell[0][i] +
                   n[1] * cell[1][i] + n[2] * cell[2][i];
        }
        const double square = rab[0] * rab[0] + rab[1] * rab[1] + rab[2] * rab[2];
        if (square < farthest * farthest) maker.add_pair(iatom, jatom, rab, std::sqrt(square), block);
      }
    }
  }
  std::ranges::stable_sort(problem.tasks, {}, &GridTask::level);
  return problem;
}

}  // namespace accord::grids
