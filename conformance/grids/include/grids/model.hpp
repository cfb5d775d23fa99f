// The sums of <accord/grid.h>, point by point and function by function.
#pragma once

#include <span>
#include <string>

#include "grids/problem.hpp"

namespace accord::grids {

using Grids = std::vector<std::vector<double>>;

struct Integrals {
  std::vector<double> hab, forces, virial;
};

std::vector<grid_func> all_functions();

Grids collocate_on_host(const Problem& problem, grid_func function, const std::vector<double>& pab);
Integrals integrate_on_host(const Problem& problem, bool tau, const std::vector<double>& pab,
                            const Grids& grids);

/// Describes the numbers that are off by more than a share of the largest, or is empty if there are none. The
/// largest counts as `least_scale` at least, since sums of random numbers may cancel.
std::string difference(std::span<const double> actual, std::span<const double> expected, double share,
                       double least_scale = 1);

}  // namespace accord::grids
