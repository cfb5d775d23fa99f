// What --only chooses.
#pragma once

#include <string>
#include <vector>

#include "runner/contract.hpp"

namespace accord::check {

struct Selected {
  const Requirement* requirement;
  std::vector<Interface> interfaces;  // some or all of the requirement's
  bool by_default = false;            // no pattern asked for it
};

// A pattern is an interface, a topic, or ids with * for any text. The result is what any of them matches,
// less what one that starts with '!' matches. Throws InputError if a pattern matches nothing.
std::vector<Selected> select_requirements(const std::vector<std::string>& patterns);

std::vector<std::string> topic_names();

}  // namespace accord::check
