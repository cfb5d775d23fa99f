#include "geometry.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"

namespace accord::impl::grid {
namespace {

/// Points this much of a step outside a rounded sphere still count, as in CP2K's reference.
constexpr double kSlack = 1e-8;
/// Up to this argument of the exponential, a recurrence across a tile cannot overflow, and errs by about
/// 1e-13.
constexpr double kMaxRecurringArgument = 500;

/// Gauss-Jordan elimination on the steps. A small pivot is mended by adding a later step to it, which keeps
/// every operation a shear.
void factor_steps(Level& level) {
  double steps[3][3];
  std::copy_n(&level.step[0][0], 9, &steps[0][0]);
  const auto add_step = [&](int to, int from, double factor) {
    if (factor == 0) return;
    for (int i = 0; i < 3; ++i) steps[to][i] += factor * steps[from][i];
    level.shears[level.shear_count++] = {from, to, -factor};
  };
  for (int i = 0; i < 3; ++i) {
    int largest = i;
    for (int other = i + 1; other < 3; ++other) {
      if (std::abs(steps[other][i]) > std::abs(steps[largest][i])) largest = other;
    }
    if (largest != i) add_step(i, largest, steps[i][i] * steps[largest][i] < 0 ? -1 : 1);
    for (int other = 0; other < 3; ++other) {
      if (other != i) add_step(other, i, -steps[other][i] / steps[i][i]);
    }
  }
  std::reverse(level.shears, level.shears + level.shear_count);
  for (int i = 0; i < 3; ++i) level.scale[i] = steps[i][i];
}

Level level_of(const Input& in, int index) {
  Level level{};
  std::copy_n(in.dh + 9 * index, 9, &level.step[0][0]);
  std::copy_n(in.npts_global + 3 * index, 3, level.period);
  std::copy_n(in.npts_local + 3 * index, 3, level.points);
  std::copy_n(in.border_width + 3 * index, 3, level.border);
  for (int i = 0; i < 27; ++i)
    level.metric[i / 9][i / 3 % 3] += level.step[i / 9][i % 3] * level.step[i / 3 % 3][i % 3];
  const double* inverse = in.dh_inv + 9 * index;
  for (int i = 0; i < 3; ++i)
    level.points_per_radius[i] = std::hypot(inverse[i], inverse[3 + i], inverse[6 + i]);
  for (const int y : {-1, 1}) {
    for (const int z : {-1, 1}) {
      const auto diagonal = [&](int i) {
        return level.step[0][i] + y * level.step[1][i] + z * level.step[2][i];
      };
      level.tile_radius = std::max(
          level.tile_radius, 0.5001 * int{kTileEdge} * std::hypot(diagonal(0), diagonal(1), diagonal(2)));
    }
  }
  factor_steps(level);
  return level;
}

int cartesian_functions(const Primitive& primitive) {
  return monomials(primitive.max_l) - monomials(primitive.min_l - 1);
}

Error task_error(int index, const auto&... parts) { return Error(text("task ", index + 1, ": ", parts...)); }

}  // namespace

Geometry::Geometry(const Input& input) : input_(input), sphere_places_(input.nlevels) {
  for (int i = 0; i < input.nlevels; ++i) {
    levels.push_back(level_of(input, i));
    levels[i].start = i == 0 ? 0 : levels[i - 1].start + point_count(levels[i - 1]);
    const double* dh = input.dh + 9 * i;
    least_radius_.push_back(
        std::abs(*std::ranges::max_element(dh, dh + 9, {}, [](double x) { return std::abs(x); })) / 2);
    least_spacing_.push_back(std::min({dh[0], dh[4], dh[8]}));
  }
  for (int kind = 0; kind < input.nkinds; ++kind) add_primitives(*input.basis_sets[kind]);
}

void Geometry::add_primitives(const grid_basis_set& basis) {
  first_primitive_.push_back(static_cast<int>(primitives.size()));
  const int first_sphi = static_cast<int>(sphi.size());
  if (basis.nset > 0) sphi.insert(sphi.end(), basis.sphi, basis.sphi + size_t(basis.nsgf) * basis.maxco);
  for (int set = 0; set < basis.nset; ++set) {
    const int first = basis.first_sgf[set] - 1;
    for (int pgf = 0; pgf < basis.maxpgf; ++pgf) {
      primitives.push_back({pgf < basis.npgf[set] ? basis.zet[set * basis.maxpgf + pgf] : 0, basis.lmin[set],
                            basis.lmax[set], first, basis.nsgf_set[set], basis.nsgf,
                            first_sphi + first * basis.maxco + pgf * monomials(basis.lmax[set]), basis.maxco,
                            0});
    }
  }
}

int Geometry::primitive(int atom, int set, int pgf) const {
  return first_primitive_[input_.atom_kinds[atom - 1] - 1] + (set - 1) * input_.basis(atom).maxpgf + pgf - 1;
}

int Geometry::reach(const Task& task, int axis) const {
  if (task.sphere != kNoSphere) return spheres[task.sphere + axis];
  return static_cast<int>(task.radius * levels[task.level].points_per_radius[axis] + 1e-6);
}

void Geometry::tabulate_sphere(int level, int spacings) {
  std::vector<int>& places = sphere_places_[level];
  if (places.size() <= size_t(spacings)) places.resize(spacings + 1, kNoSphere);

  const double radius = spacings * least_spacing_[level];
  const auto& step = levels[level].step;
  const auto farthest = [&](double square, int axis) {
    return static_cast<short>(kSlack +
                              std::sqrt(std::max(square, 0.0)) * input_.dh_inv[9 * level + 4 * axis]);
  };
  const int place = places[spacings] = static_cast<int>(spheres.size());
  for (int axis = 0; axis < 3; ++axis) spheres.push_back(farthest(radius * radius, axis));
  const int width = spheres[place] + 1, depth = spheres[place + 1] + 1;
  spheres.resize(spheres.size() + size_t(width) * depth, -1);
  // From the top down, each column gets the first height at which the sphere holds it.
  std::vector<int> filled(depth);
  for (int z = spheres[place + 2]; z >= 0; --z) {
    const double disc = radius * radius - std::pow(z * step[2][2], 2);
    for (int y = farthest(disc, 1); y >= 0; --y) {
      for (const int last = farthest(disc - std::pow(y * step[1][1], 2), 0); filled[y] <= last; ++filled[y]) {
        spheres[place + 3 + y * width + filled[y]] = static_cast<short>(z);
      }
    }
  }
}

Outline Geometry::outline(int index) const {
  const Input& in = input_;
  const int iatom = in.iatom[index], jatom = in.jatom[index], number = in.level[index] - 1;
  const Level& level = levels[number];
  const double radius = in.radius[index];
  double images = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = radius * level.points_per_radius[axis];
    if (reach > kMaxReach)
      throw task_error(index, "its radius of ", radius, " is past the limit of ", kMaxReach, " points");
    images *= 1 + 2 * reach / std::min<int>(level.period[axis], kRegionEdge);
  }
  const Primitive &a = primitives[primitive(iatom, in.iset[index], in.ipgf[index])],
                  &b = primitives[primitive(jatom, in.jset[index], in.jpgf[index])];
  const bool rounded = in.ortho && in.border_mask[index] == 0;
  const double farthest = radius + 2 * level.tile_radius;
  const bool steep = (a.exponent + b.exponent) * farthest * farthest > kMaxRecurringArgument;
  return {number,
          a.max_l + b.max_l,
          rounded ? kRounded
          : steep ? kSteep
                  : kTrue,
          rounded ? static_cast<int>(std::max(1.0, std::ceil(radius / least_spacing_[number]))) : 0,
          cartesian_functions(a) * cartesian_functions(b),
          static_cast<float>(images),
          in.block_offsets[in.block_num[index] - 1],
          a.atom_functions * b.atom_functions,
          {iatom - 1, jatom - 1}};
}

void Geometry::place(Task& task, int index, const double* centre) const {
  const Level& level = levels[task.level];
  const double* inverse = input_.dh_inv + 9 * task.level;
  for (int axis = 0; axis < 3; ++axis) {
    const double steps =
        inverse[axis] * centre[0] + inverse[3 + axis] * centre[1] + inverse[6 + axis] * centre[2];
    if (!(std::abs(steps) < 1e9))
      throw task_error(index, "its centre is not within 1e9 points of the origin");
    const double corner = std::floor(steps);
    task.offset[axis] =
        task.sphere == kNoSphere ? steps - corner : centre[axis] - corner * level.step[axis][axis];
    const int period = level.period[axis];
    const int rest = (static_cast<int>(corner) - input_.shift_local[3 * task.level + axis] % period) % period;
    task.corner[axis] = rest < 0 ? rest + period : rest;
    if (task.sphere != kNoSphere && level.points[axis] < period &&
        (task.corner[axis] < reach(task, axis) ||
         task.corner[axis] + reach(task, axis) + 1 >= level.points[axis])) {
      throw task_error(index, "its sphere leaves the local grid along axis ", axis + 1,
                       ", but it has no border mask");
    }
  }
}

Task Geometry::task(int index, const Outline& outline) const {
  const Input& in = input_;
  const int iatom = in.iatom[index], jatom = in.jatom[index];
  Task task{};
  task.level = outline.level;
  task.a = primitive(iatom, in.iset[index], in.ipgf[index]);
  task.b = primitive(jatom, in.jset[index], in.jpgf[index]);
  const Primitive &a = primitives[task.a], &b = primitives[task.b];
  task.exponent = a.exponent + b.exponent;
  if (task.exponent == 0) throw task_error(index, "both exponents are 0");
  const bool rounded = outline.spacings > 0;
  task.sphere = rounded ? sphere_places_[task.level][outline.spacings] : kNoSphere;
  task.radius = rounded ? outline.spacings * least_spacing_[task.level] : in.radius[index];
  task.block = outline.block;
  task.degree = static_cast<short>(outline.degree);
  task.border_mask = static_cast<short>(in.border_mask[index]);
  task.a_is_fastest = iatom <= jatom ? 1 : 0;
  task.weight = iatom == jatom ? 1 : 2;
  const double share = b.exponent / task.exponent;
  double centre[3];
  for (int i = 0; i < 3; ++i) {
    task.rab[i] = in.rab[3 * size_t(index) + i];
    centre[i] = in.atom_positions[3 * size_t(iatom - 1) + i] + share * task.rab[i];
  }
  place(task, index, centre);
  return task;
}

}  // namespace accord::impl::grid
