// Programs that give a backend a habit and then break it, which is where caches and merged commands go wrong.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// One operation again and again. Between the repeats comes each operation that can write to one of its
// operands, and the operation itself with each change. Where there are kernels, one of the two is a kernel.
Program draw_repeats(Drafter drafter, Op op, std::size_t buffer_size, int rounds);

// The operation behind every two writes to one of its operands. A backend may remember the first and miss the
// second.
Program draw_triples(Drafter drafter, Op last);

// Each command several times in a row, on ranges that move on in every way.
Program draw_rows(Drafter drafter, std::size_t piece);
// So many small commands of each kind, all pending at once.
Program draw_deep_row(Drafter drafter, int count);
// Copies between host and device that move on until they have gone round a staging ring of this size,
// while the first is still pending.
Program draw_long_rows(Drafter drafter, std::size_t piece, std::size_t ring);

}  // namespace accord::check
