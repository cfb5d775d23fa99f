// The choices that a schedule makes. All of them are legal, and none changes the cost of a command.
#pragma once

#include "core/command.hpp"

namespace accord::mock {

inline constexpr std::uint64_t kWhenNeeded = UINT64_MAX;

// How many later commands are accepted before this one, now runnable, takes effect.
std::uint64_t effect_delay(const Settings& settings, const Command& command);
// Of two dependencies that are needed at once, the one of lower rank takes effect first.
std::uint64_t effect_rank(const Settings& settings, const Command& command);
// Whether the first query answers "not yet" even though the command's time is over.
bool first_query_is_early(const Settings& settings, const Command& command);

}  // namespace accord::mock
