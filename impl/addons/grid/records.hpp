// The records of the kernels, for the host.
#pragma once

namespace accord::impl::grid {

#include "records.cl"

constexpr int monomials(int degree) { return (degree + 1) * (degree + 2) * (degree + 3) / 6; }

constexpr long point_count(const Level& level) {
  return long{level.points[0]} * level.points[1] * level.points[2];
}

}  // namespace accord::impl::grid
