#include "terms.hpp"

#include <accord/grid.h>

#include <algorithm>
#include <array>

#include "common/error.hpp"

namespace accord::impl::grid {
namespace {

constexpr Operator kUnchanged{};

Operator derivative(int axis, Operator op = kUnchanged) {
  ++op.derivatives[axis];
  return op;
}

Operator times_distance(int axis, Operator op = kUnchanged) {
  ++op.factors[axis];
  return op;
}

Term term(double weight, const Operator& a, const Operator& b, int result = -1) {
  return {weight, a, b, 0, 0, 0, result};
}

}  // namespace

std::vector<Term> collocate_terms(int function) {
  if (function == GRID_FUNC_AB) return {term(1, kUnchanged, kUnchanged)};
  if (function == GRID_FUNC_DADB) {
    return {term(0.5, derivative(0), derivative(0)), term(0.5, derivative(1), derivative(1)),
            term(0.5, derivative(2), derivative(2))};
  }
  // The other codes come in threes, for x, y and z.
  for (int axis = 0; axis < 3; ++axis) {
    const Operator d = derivative(axis);
    switch (function - axis) {
      case GRID_FUNC_ADBmDAB_X:
        return {term(1, kUnchanged, d), term(-1, d, kUnchanged)};
      case GRID_FUNC_ARDBmDARB_XX:
      case GRID_FUNC_ARDBmDARB_YX:
      case GRID_FUNC_ARDBmDARB_ZX: {
        const Operator first = derivative((function - GRID_FUNC_ARDBmDARB_XX) / 10);
        return {term(1, kUnchanged, times_distance(axis, first)), term(-1, first, times_distance(axis))};
      }
      case GRID_FUNC_DABpADB_X:
        return {term(1, kUnchanged, d), term(1, d, kUnchanged)};
      case GRID_FUNC_DX:
        return {term(1, d, d)};
      case GRID_FUNC_DXDY:
        return {term(1, derivative((axis + 1) % 3, d), derivative((axis + 1) % 3, d))};
      case GRID_FUNC_DXDX:
        return {term(1, derivative(axis, d), derivative(axis, d))};
      case GRID_FUNC_DAB_X:
        return {term(-1, d, kUnchanged)};
      case GRID_FUNC_ADB_X:
        return {term(-1, kUnchanged, d)};
      case GRID_FUNC_CORE_X: {
        Term core = term(2, times_distance(axis), kUnchanged);
        core.times_exponent = 1;
        return {core};
      }
      default:
        break;
    }
  }
  throw Error(text("func is ", function, ", which is no function's code"));
}

std::vector<Term> integrate_terms(bool tau, bool forces, bool virial) {
  const std::vector<Term> plain = collocate_terms(tau ? GRID_FUNC_DADB : GRID_FUNC_AB);
  std::vector<Term> terms = plain;
  for (const Term& p : plain) {
    for (int j = 0; j < 3; ++j) {
      if (forces) {
        terms.push_back(term(-p.weight, derivative(j, p.a), p.b, j));
        terms.push_back(term(-p.weight, p.a, derivative(j, p.b), 3 + j));
      }
      for (int i = 0; i < 3 && virial; ++i) {
        terms.push_back(term(-p.weight, times_distance(i, derivative(j, p.a)), p.b, 6 + 3 * i + j));
        terms.push_back(term(-p.weight, p.a, times_distance(i, derivative(j, p.b)), 6 + 3 * i + j));
      }
    }
  }
  for (size_t t = 1; t < terms.size(); ++t) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto along = [&](const Term& x) {
        return std::array{x.a.derivatives[axis], x.a.factors[axis], x.b.derivatives[axis], x.b.factors[axis]};
      };
      if (along(terms[t]) == along(terms[t - 1])) terms[t].same_axes |= 1 << axis;
    }
  }
  return terms;
}

int added_degree(const std::vector<Term>& terms) {
  int most = 0;
  for (const Term& t : terms) {
    int degree = 0;
    for (int i = 0; i < 3; ++i)
      degree += t.a.derivatives[i] + t.a.factors[i] + t.b.derivatives[i] + t.b.factors[i];
    most = std::max(most, degree);
  }
  return most;
}

}  // namespace accord::impl::grid
