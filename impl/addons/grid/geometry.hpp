// What a list's tasks refer to, and where each task lies on its grid.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "input.hpp"
#include "records.hpp"

namespace accord::impl::grid {

/// What it takes to find a task's place in a part.
struct Outline {
  int level, degree;
  SphereKind kind;
  int spacings;   ///< The radius of a rounded sphere, or 0.
  int integrals;  ///< The pairs of Cartesian functions.
  float images;   ///< About how many it has in all regions.
  int block, block_size;
  std::array<int, 2> atoms;
};

class Geometry {
 public:
  /// The input must be valid, and outlive this.
  explicit Geometry(const Input& input);

  /// Whether the task has points at all.
  bool counts(int index) const { return input_.radius[index] >= least_radius_[input_.level[index] - 1]; }
  /// Throws if the task's sphere is too large.
  Outline outline(int index) const;
  void add_sphere(int level, int spacings) {
    if (sphere_places_[level].size() <= size_t(spacings) || sphere_places_[level][spacings] == kNoSphere)
      tabulate_sphere(level, spacings);
  }
  /// All but the places of its results. Its sphere must have been added. Throws if that leaves its grid.
  Task task(int index, const Outline& outline) const;
  /// The greatest distance of a task's points from its cell.
  int reach(const Task& task, int axis) const;

  std::vector<Level> levels;
  std::vector<Primitive> primitives;
  std::vector<double> sphi;
  std::vector<short> spheres = {-1};

 private:
  void add_primitives(const grid_basis_set& basis);
  int primitive(int atom, int set, int pgf) const;
  void tabulate_sphere(int level, int spacings);
  void place(Task& task, int index, const double* centre) const;

  const Input& input_;
  std::vector<double> least_radius_, least_spacing_;  ///< Of each level.
  std::vector<int> first_primitive_;                  ///< Of each kind.
  std::vector<std::vector<int>> sphere_places_;       ///< By level and radius.
};

}  // namespace accord::impl::grid
