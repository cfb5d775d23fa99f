// Where in the program a call came from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checkers/script_stack.hpp"

namespace accord::mock {

// Equal stacks share one site, which is never destroyed.
struct CallSite {
  std::vector<std::uintptr_t> addresses;
  const ScriptStack* script = nullptr;

  // The frames outside the driver and the loader, innermost first, each an encoded Frame.
  const std::vector<std::string>& frames() const;

  mutable std::vector<std::string> described;
};

// The caller holds the driver's lock.
const CallSite* current_site();

}  // namespace accord::mock
