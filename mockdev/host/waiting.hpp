// Host threads that wait or poll. A wait that can never end becomes a finding, and then ends.
#pragma once

#include <span>

#include "core/command.hpp"

namespace accord::mock {

// These two flush, and release the lock while callbacks run or another thread is awaited.
// False if one of the commands failed.
bool wait_for(std::span<const CommandPtr> commands);
// False if a fault failed a command, and no wait has reported that yet.
bool wait_for_queue(Queue& queue);

// A status query, which makes progress but neither flushes nor releases the lock.
void query(const CommandPtr& command);

}  // namespace accord::mock
