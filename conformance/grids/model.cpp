#include "grids/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace accord::grids {
namespace {

/// The n-th derivative of x^l exp(-exponent x^2), over that exponential.
double derivative(int l, int n, double exponent, double x) {
  if (n == 0) return std::pow(x, l);
  return (l > 0 ? l * derivative(l - 1, n - 1, exponent, x) : 0) -
         2 * exponent * derivative(l + 1, n - 1, exponent, x);
}

/// The contracted functions of a set, as far as one primitive makes them, at one point.
class Functions {
 public:
  Functions(const Problem& problem, int atom, int set, int pgf)
      : basis_(problem.basis(atom)), set_(set), pgf_(pgf), exponent_(problem.exponent(atom, set, pgf)) {}

  int first() const { return basis_.first_sgf[set_] - 1; }
  int count() const { return basis_.nsgf_set[set_]; }
  double exponent() const { return exponent_; }
  double from_atom(int axis) const { return r_[axis]; }

  void move_to(const Vector3& from_atom) {
    r_ = from_atom;
    for (std::vector<double>& values : known_) values.clear();
  }

  /// With up to two derivatives, along these axes.
  const std::vector<double>& operator()(int axis = -1, int other_axis = -1) {
    std::vector<double>& values = known_[4 * (axis + 1) + other_axis + 1];
    if (!values.empty()) return values;
    values.resize(count());
    const auto factor = [&](int i, int l) {
      return derivative(l, int{axis == i} + int{other_axis == i}, exponent_, r_[i]);
    };
    const double gaussian = std::exp(-exponent_ * (r_[0] * r_[0] + r_[1] * r_[1] + r_[2] * r_[2]));
    const int lmax = basis_.lmax[set_];
    int column = pgf_ * (lmax + 1) * (lmax + 2) * (lmax + 3) / 6;
    for (int l = 0; l <= lmax; ++l) {
      for (int x = l; x >= 0; --x) {
        for (int y = l - x; y >= 0; --y, ++column) {
          if (l < basis_.lmin[set_]) continue;
          const double value = gaussian * factor(0, x) * factor(1, y) * factor(2, l - x - y);
          for (int i = 0; i < count(); ++i)
            values[i] += basis_.sphi[(first() + i) * basis_.maxco + column] * value;
        }
      }
    }
    return values;
  }

 private:
  const BasisSet& basis_;
  int set_, pgf_;
  double exponent_;
  Vector3 r_{};
  std::array<std::vector<double>, 16> known_;
};

bool in_rounded_sphere(const GridLayout& level, Index3 from_corner, double radius) {
  const double least = std::min({level.dh[0][0], level.dh[1][1], level.dh[2][2]});
  double square = std::pow(least * std::max(1.0, std::ceil(radius / least)), 2);
  for (int i = 2; i >= 0; --i) {
    const int distance = from_corner[i] > 0 ? from_corner[i] - 1 : -from_corner[i];
    if (distance > 1e-8 + std::sqrt(std::max(square, 0.0)) * level.dh_inv[i][i]) return false;
    square -= std::pow(distance * level.dh[i][i], 2);
  }
  return true;
}

/// The place of point n in the local grid, or -1.
long local_index(const GridLayout& level, Index3 n, int border_mask) {
  long index = 0;
  for (int i = 2; i >= 0; --i) {
    const int at = ((n[i] - level.shift[i]) % level.global[i] + level.global[i]) % level.global[i];
    const int low = (border_mask >> (2 * i) & 1) * level.border[i],
              high = (border_mask >> (2 * i + 1) & 1) * level.border[i];
    if (at < low || at >= level.local[i] - high) return -1;
    index = index * level.local[i] + at;
  }
  return index;
}

/// One task's functions and block, at each of its points in turn.
class Product {
 public:
  Product(const Problem& problem, const GridTask& task)
      : a(problem, task.iatom, task.iset, task.ipgf),
        b(problem, task.jatom, task.jset, task.jpgf),
        problem_(problem),
        task_(task) {}

  void at_each_point(const std::function<void(long index)>& visit) {
    const GridLayout& level = problem_.levels[task_.level];
    const Vector3& atom = problem_.positions[task_.iatom];
    Vector3 centre{}, steps{};
    Index3 corner{}, reach{};
    double largest = 0;
    for (int i = 0; i < 3; ++i)
      centre[i] = atom[i] + b.exponent() / (a.exponent() + b.exponent()) * task_.rab[i];
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        steps[i] += level.dh_inv[j][i] * centre[j];
        largest = std::max(largest, std::abs(level.dh[i][j]));
      }
      corner[i] = static_cast<int>(std::floor(steps[i]));
      reach[i] = 2 + static_cast<int>(task_.radius *
                                      std::hypot(level.dh_inv[0][i], level.dh_inv[1][i], level.dh_inv[2][i]));
    }
    if (2 * task_.radius < largest) return;
    for (int z = -reach[2]; z <= reach[2]; ++z) {
      for (int y = -reach[1]; y <= reach[1]; ++y) {
        for (int x = -reach[0]; x <= reach[0]; ++x) {
          const Index3 n = {corner[0] + x, corner[1] + y, corner[2] + z};
          Vector3 r{};
          for (int i = 0; i < 9; ++i) r[i % 3] += n[i / 3] * level.dh[i / 3][i % 3];
          const bool inside =
              problem_.ortho && task_.border_mask == 0
                  ? in_rounded_sphere(level, {x, y, z}, task_.radius)
                  : std::hypot(r[0] - centre[0], r[1] - centre[1], r[2] - centre[2]) <= task_.radius;
          const long index = inside ? local_index(level, n, task_.border_mask) : -1;
          if (index < 0) continue;
          for (int i = 0; i < 3; ++i) r[i] -= atom[i];
          a.move_to(r);
          b.move_to({r[0] - task_.rab[0], r[1] - task_.rab[1], r[2] - task_.rab[2]});
          visit(index);
        }
      }
    }
  }

  /// The place in the matrix of a pair of the sets' functions.
  size_t element(int i, int j) const {
    const int row = a.first() + i, column = b.first() + j;
    return problem_.block_offsets[task_.block] + (task_.iatom <= task_.jatom
                                                      ? column * problem_.basis(task_.iatom).nsgf + row
                                                      : row * problem_.basis(task_.jatom).nsgf + column);
  }

  double density(const std::vector<double>& pab, const std::vector<double>& left,
                 const std::vector<double>& right) const {
    double sum = 0;
    for (int i = 0; i < a.count(); ++i) {
      for (int j = 0; j < b.count(); ++j) sum += pab[element(i, j)] * left[i] * right[j];
    }
    return task_.iatom == task_.jatom ? sum : 2 * sum;
  }

  Functions a, b;

 private:
  const Problem& problem_;
  const GridTask& task_;
};

double function_value(Product& product, int function, const std::vector<double>& pab) {
  Functions &a = product.a, &b = product.b;
  const auto p = [&](const auto& left, const auto& right) { return product.density(pab, left, right); };
  const int last = function % 10 - 1, middle = function / 10 % 10 - 1;
  switch (function / 100) {
    case 1:
      return p(a(), b());
    case 2:
      return (p(a(0), b(0)) + p(a(1), b(1)) + p(a(2), b(2))) / 2;
    case 3:
      return p(a(), b(last)) - p(a(last), b());
    case 4:
      return (p(a(), b(middle)) - p(a(middle), b())) * b.from_atom(last);
    case 5:
      return p(a(), b(last)) + p(a(last), b());
    case 6:
      return p(a(last), b(last));
    case 7:
      return p(a(last, (last + 1) % 3), b(last, (last + 1) % 3));
    case 8:
      return p(a(last, last), b(last, last));
    case 9:
      return last < 3 ? -p(a(last), b()) : -p(a(), b(last - 3));
    default:
      return 2 * a.exponent() * a.from_atom(last) * p(a(), b());
  }
}

}  // namespace

std::vector<grid_func> all_functions() {
  std::vector<grid_func> functions = {GRID_FUNC_AB, GRID_FUNC_DADB};
  for (const int x : {GRID_FUNC_ADBmDAB_X, GRID_FUNC_ARDBmDARB_XX, GRID_FUNC_ARDBmDARB_YX,
                      GRID_FUNC_ARDBmDARB_ZX, GRID_FUNC_DABpADB_X, GRID_FUNC_DX, GRID_FUNC_DXDY,
                      GRID_FUNC_DXDX, GRID_FUNC_DAB_X, GRID_FUNC_ADB_X, GRID_FUNC_CORE_X}) {
    for (int axis = 0; axis < 3; ++axis) functions.push_back(static_cast<grid_func>(x + axis));
  }
  return functions;
}

Grids collocate_on_host(const Problem& problem, grid_func function, const std::vector<double>& pab) {
  Grids grids;
  for (const GridLayout& level : problem.levels) grids.emplace_back(level.size());
  for (const GridTask& task : problem.tasks) {
    Product product(problem, task);
    product.at_each_point(
        [&](long index) { grids[task.level][index] += function_value(product, function, pab); });
  }
  return grids;
}

Integrals integrate_on_host(const Problem& problem, bool tau, const std::vector<double>& pab,
                            const Grids& grids) {
  Integrals sums{std::vector<double>(problem.matrix_size), std::vector<double>(3 * problem.positions.size()),
                 std::vector<double>(9)};
  for (const GridTask& task : problem.tasks) {
    Product product(problem, task);
    Functions &a = product.a, &b = product.b;
    product.at_each_point([&](long index) {
      const double v = grids[task.level][index] * (tau ? 0.5 : 1);
      // With tau, k is the axis of the derivative that both functions have.
      for (int k = tau ? 0 : -1; k < (tau ? 3 : 0); ++k) {
        for (int i = 0; i < a.count(); ++i) {
          for (int j = 0; j < b.count(); ++j) sums.hab[product.element(i, j)] += v * a(k)[i] * b(k)[j];
        }
        for (int j = 0; j < 3; ++j) {
          const double on_a = -v * product.density(pab, a(k, j), b(k)),
                       on_b = -v * product.density(pab, a(k), b(k, j));
          sums.forces[3 * task.iatom + j] += on_a;
          sums.forces[3 * task.jatom + j] += on_b;
          for (int i = 0; i < 3; ++i) sums.virial[3 * i + j] += a.from_atom(i) * on_a + b.from_atom(i) * on_b;
        }
      }
    });
  }
  return sums;
}

std::string difference(std::span<const double> actual, std::span<const double> expected, double share,
                       double least_scale) {
  if (actual.size() != expected.size())
    return fmt::format("{} numbers, expected {}", actual.size(), expected.size());
  double scale = least_scale;
  for (const double value : expected) scale = std::max(scale, std::abs(value));
  size_t wrong = 0, first = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    if (!(std::abs(actual[i] - expected[i]) <= share * scale) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return "";
  return fmt::format("double {} is {}, expected {} ({} of {} differ)", first, actual[first], expected[first],
                     wrong, actual.size());
}

}  // namespace accord::grids
