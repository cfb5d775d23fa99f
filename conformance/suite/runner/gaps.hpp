// What a run left unjudged, in few lines.
#pragma once

#include <string>
#include <vector>

#include "runner/report.hpp"

namespace accord::check {

struct SkipGroup {
  bool applies = false;  // they could not be run, and so are undecided
  std::string reason;
  std::vector<std::string> ids;
};

// The skipped requirements by cause, with those that apply first.
std::vector<SkipGroup> skip_groups(const Report& report);

// The functions that an incomplete backend lacks, as "offloadStreamCreate (61 requirements wait for it)".
// Those come first that hold up the most checks, and then those that the most requirements cover.
std::vector<std::string> functions_to_write(const Report& report);

}  // namespace accord::check
