// Sizes at which a backend splits a command, or changes to wide moves with a head and a tail.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Each operation on exactly 64 MiB, which is a whole number of any pieces. Then hundreds of small ones, after
// which a backend may give back its room for large ones. Then large ones whose ends are unaligned, equally or
// not.
Program draw_large_sizes(Drafter drafter);

}  // namespace accord::check
