// Data that invites a short cut: a copy of zeros may become a memset, and one of numbers may go through
// arithmetic.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Each copy moves each of kPatterns, in several sizes, pure and with one stray byte. Then it moves almost
// what it has just moved, which a checksum or a sample would take for the same.
Program draw_patterns(Drafter drafter);

}  // namespace accord::check
