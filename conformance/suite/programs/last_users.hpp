// A free, and a call with no stream, have to know every command that still uses the memory.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Each such call meets each operand of each held command: in memory with no other past, behind a repeat of
// that command, behind a quicker user on another stream, and from another thread.
Program draw_last_users(Drafter drafter, std::size_t buffer_size);

}  // namespace accord::check
