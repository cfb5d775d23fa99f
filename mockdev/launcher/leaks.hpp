#pragma once

#include "launcher/evidence.hpp"
#include "launcher/suppressions.hpp"

namespace accord::mock {

// One LEAK for the process, with a step for each place that made something it did not release. The places
// that a suppression covers are in a LEAK of their own, so that they hide no others.
std::vector<Finding> leaks_of(const Process& process, const std::vector<Suppression>& suppressions);

}  // namespace accord::mock
