// A probe is a held copy, one kind of wait for it, and a look at the result. These programs put something in
// the way of each probe, by enumeration and not by chance.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Each kind of call, on each of the probe's objects, at each point of the probe with this wait. Where there
// are kernels, only those.
Program draw_interludes(Drafter drafter, Op wait);

// Each wait of the host, once every stream has been destroyed. And each wait for a record on a stream that
// only relayed it, and is gone.
Program draw_orphans(Drafter drafter);

// Two probes that are a power of two of some chore apart, so that a short counter has come round exactly.
Program draw_laps(Drafter drafter);

}  // namespace accord::check
