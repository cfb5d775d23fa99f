#pragma once

#include "launcher/verdict.hpp"

namespace accord::mock {

// Nothing unless the finding is a hazard whose two sides are numbered.
std::optional<Unordered> unordered_sides(const Finding& finding, int process);

// Moves each hazard that an earlier one's wait would cure as well into that one's `same_cause`. Errors must
// come first, so that none is hidden behind a warning.
void fold_by_missing_wait(std::vector<MergedFinding>& findings);

}  // namespace accord::mock
