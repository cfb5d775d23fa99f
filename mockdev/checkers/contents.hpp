// Checks of what memory holds: bytes never written, and a write past the end.
#pragma once

#include "checkers/operation.hpp"
#include "core/journal.hpp"

namespace accord::mock {

// Notes what the command writes, too.
void check_unwritten(Journal& journal, const Command& command);
// After a kernel has run.
void check_overrun(Journal& journal, const Command& command);

}  // namespace accord::mock
