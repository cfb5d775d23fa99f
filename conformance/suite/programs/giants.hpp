// Commands of many MiB, which backends cut up or send to engines of their own.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Each comes before and behind a small step on one of its ends, with each kind of wait between the two, and
// runs beside one on the bytes next door.
Program draw_giants(Drafter drafter, std::size_t size);

}  // namespace accord::check
