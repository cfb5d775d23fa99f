// What a list's tasks refer to, and where each task lies on its grid.
#pragma once

#include <vector>

#include "input.hpp"
#include "records.hpp"

namespace accord::impl::grid {

class Geometry {
 public:
  /// The input must be valid, and outlive calls of task().
  explicit Geometry(const Input& input);

  /// Whether the task has points at all.
  bool counts(int index) const;
  /// All but the places of its results. Throws if its sphere is too large for its grid.
  Task task(int index);
  /// The greatest distance of a task's points from its cell.
  int reach(const Task& task, int axis) const;

  std::vector<Level> levels;
  std::vector<Primitive> primitives;
  std::vector<double> sphi;
  std::vector<short> spheres;

 private:
  void add_primitives(const grid_basis_set& basis);
  int primitive(int atom, int set, int pgf) const;
  int rounded_sphere(int level, int spacings);
  void place(Task& task, int index, const double* centre);

  const Input& input_;
  std::vector<double> least_radius_, least_spacing_;  ///< Of each level.
  std::vector<int> first_primitive_;                  ///< Of each kind.
  std::vector<std::vector<int>> sphere_places_;       ///< By level and radius.
};

}  // namespace accord::impl::grid
