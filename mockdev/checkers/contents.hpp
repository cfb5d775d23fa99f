// Checks that look at what memory holds: bytes never written, a write past the end, and a source that the
// host changes under an upload.
#pragma once

#include "checkers/operation.hpp"
#include "core/journal.hpp"

namespace accord::mock {

// Notes what the command writes, too.
void check_unwritten(Journal& journal, const Command& command);
// After a kernel has run.
void check_overrun(Journal& journal, const Command& command);

// Whether this is the host's side of a transfer that returns before it is over.
bool is_host_side(const Command& command, const Access& access);
std::uint64_t hash_of_source(const Command& command);
// Just before an upload reads its source.
void check_source(Journal& journal, const Command& command);

}  // namespace accord::mock
