// Programs that go through the layouts and the lengths of a kernel's list.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Lists in which each matrix has one block, or one block straight behind the other, which invites merging
// them.
Program draw_strides(Drafter drafter, Op multiply);

// Lists of every short length, and of many long ones, behind a long one and four thousand of one entry.
Program draw_lengths(Drafter drafter, Op kernel);

// Four thousand launches with a few short lists, all pending at once.
Program draw_backlog(Drafter drafter, Op kernel);

}  // namespace accord::check
