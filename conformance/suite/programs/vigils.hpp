// In a vigil, every kind of wait is made for one held command at once, each by a thread of its own. So one
// long history, or one long hold, serves them all.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// A vigil for every `parts`-th chore, which comes so many times before the hold and again before the waits.
Program draw_vigils(Drafter drafter, int rounds, int part, int parts);

// Behind more than two seconds of work, for waits that give up, and for streams that go to sleep meanwhile.
Program draw_long_vigil(Drafter drafter);

}  // namespace accord::check
