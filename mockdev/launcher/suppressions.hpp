// Findings that are known and accepted, each with its reason.
#pragma once

#include "config/record.hpp"

namespace accord::mock {

struct Suppression {
  std::string id;                  // a pattern
  std::vector<std::string> where;  // patterns, each of which some function or file of the finding must match
  std::optional<Level> level;
  std::string reason;
  std::string place;  // in its file

  // The finding's frames have been looked up.
  bool covers(const Finding& finding) const;
};

// Throws InputError.
std::vector<Suppression> load_suppressions(const std::string& path);

}  // namespace accord::mock
