// Checks of what memory holds: bytes never written, and a write past the end.
#pragma once

#include "checkers/command_summary.hpp"
#include "core/journal.hpp"

namespace accord::mock {

bool tracks_writes(const Storage* storage);

// When a command is enqueued. Notes what it writes, too. What a kernel reads is judged when it runs.
void check_unwritten(Journal& journal, const Command& command);
// When it has been applied, for the kernels that follow.
void mark_defined(const Command& command);

// All that can be seen of a kernel on PoCL: before it runs, and after.
void check_wholly_unwritten(Journal& journal, const Command& command);
void check_overrun(Journal& journal, const Command& command);

}  // namespace accord::mock
