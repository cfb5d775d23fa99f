// Programs that go through the shapes one by one.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Every small shape once, so that caches fill and keys that can collide do. The parts grow, since a backend
// may compile for each shape, and each ends with some shapes of the first ones.
inline constexpr int kCensusParts = 11;
Program draw_census(Drafter drafter, Op multiply, int part, std::uint64_t seed);

// A shape and each that a careless key or test would take for it: in turn, and mixed in one list.
Program draw_lookalikes(Drafter drafter, Op multiply, Shape shape);

// Each edge short, usual or past LIBSMM's limit, in lists of one, a few and many, with another alpha and
// another limit. Then each edge past 16 bits.
Program draw_corners(Drafter drafter, Op multiply);

// The same corners with one array for A and B, and one block too, which invites a symmetric kernel.
Program draw_shared_factors(Drafter drafter, Op multiply);

}  // namespace accord::check
