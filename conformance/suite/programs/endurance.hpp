// Programs in which thousands of objects live at once, or come and go, or offsets are large, so that tables
// fill, slots leak and fields overflow.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Small allocations of many sizes, of which half are then replaced.
Program draw_crowd(Drafter drafter, int count);

// Lists of any length whose blocks lie far into one of the matrices.
Program draw_far_blocks(Drafter drafter, Op multiply);

// One kind of object is made, used beside lasting ones of the other kinds, and destroyed, by any thread.
Program draw_turnover(Drafter drafter, Op destroy, int rounds);

// Memory of each kind and of several sizes is freed, an allocation is refused, and the same memory is wanted
// again.
Program draw_refused_turnover(Drafter drafter);

// Threads make objects of every kind and end, and the next ones use those beside their own.
Program draw_heirs(Drafter drafter);

// So many plain threads, each of which makes, uses and destroys one object of every kind, and ends.
Program draw_passing_threads(Drafter drafter, int threads);

}  // namespace accord::check
