// What a call computes, as a sum of products of the two primitives with derivatives and factors applied.
#pragma once

#include <vector>

#include "records.hpp"

namespace accord::impl::grid {

/// Throws for a code that is no grid_func.
std::vector<Term> collocate_terms(int function);
std::vector<Term> integrate_terms(bool tau, bool forces, bool virial);

/// By how much the terms raise the degree of a task's polynomial.
int added_degree(const std::vector<Term>& terms);

}  // namespace accord::impl::grid
