// Findings that are known and accepted, each with its reason.
#pragma once

#include "config/record.hpp"
#include "support/config.hpp"

namespace accord::mock {

struct Suppression {
  std::string id;                  // a pattern
  std::vector<std::string> where;  // patterns, each of which some function or file of the finding must match
  std::optional<Level> level;
  std::string reason;
  bool optional = false;  // some runs do not have its finding
  std::string place;      // "file:line"

  // The finding's frames have been looked up.
  bool covers(const Finding& finding) const;
};

// Throws InputError.
std::vector<Suppression> read_suppressions(const support::Config& file);

}  // namespace accord::mock
