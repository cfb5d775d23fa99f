// Calls that should return while earlier work is still running.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Makes each operation many times, in many sizes, on a stream that is held up: first alone, and then
// while other threads wait for that stream. Fails unless the hold outlasts the calls.
void expect_bursts_do_not_block(Backend& backend, const std::vector<Op>& operations);

}  // namespace accord::check
