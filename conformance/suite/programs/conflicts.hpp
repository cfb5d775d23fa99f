// Every way in which two steps can conflict, with nothing left to chance but the offsets. Backends merge,
// defer, inline and reorder neighbours by their kind, their size and how their ranges lie.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// The earlier command is the given one. The later one is on its stream, behind a stream wait, or the host's.
Program draw_conflicts(Drafter drafter, Op earlier);

// A wait behind exactly a power of two of commands, or one more or fewer, where a batch has just been sent.
Program draw_full_batches(Drafter drafter);

}  // namespace accord::check
