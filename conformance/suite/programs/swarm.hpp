// Programs that each draw what they are made of: which operations, sizes, waits and threads, and how often.
// A defect that needs three things at once, or the absence of a fourth, has its programs that way.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// `scale` is 1, or less for a slow device: it shortens the longest programs and the largest buffers.
Program draw_swarm_program(Drafter drafter, double scale);

}  // namespace accord::check
