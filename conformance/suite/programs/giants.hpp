// Commands of many MiB, which backends cut up or send to engines of their own.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Each comes before and behind a small step on one of its ends, with each kind of wait between the two, and
// runs beside one on the bytes next door.
Program draw_giants(Drafter drafter, std::size_t size);

// Each operation on exactly 64 MiB, which is a whole number of any pieces. Then hundreds of small ones, after
// which a backend may give back its room for large ones, and a large one again.
Program draw_round_sizes(Drafter drafter);

}  // namespace accord::check
