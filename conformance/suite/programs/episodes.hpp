// Programs of short episodes on very few objects. Each holds up a command, and builds a chain of records and
// waits from it. The chain may be rehearsed first, and has stray calls among its own. The command's result is
// read wherever those calls alone have made that safe.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// With `lasting`, no stream or event is replaced, so they grow old.
Program draw_episodes(Drafter drafter, int episodes, bool lasting = false);

}  // namespace accord::check
