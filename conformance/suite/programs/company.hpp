// Threads that are inside the backend at the same time.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// One thread is in each kind of wait, while another makes each kind of wait for the same work, or for longer
// work that it queues meanwhile.
Program draw_overlapping_waits(Drafter drafter);

// All threads repeat one operation at once, each on its own stream, and on bytes between those of the others.
Program draw_rush(Drafter drafter, int rounds);

}  // namespace accord::check
