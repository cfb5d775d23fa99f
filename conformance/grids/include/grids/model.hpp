// The sums of <accord/grid.h>, point by point and function by function.
#pragma once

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

}  // namespace accord::grids
