// A step with one thing changed or moved on. Backends merge and cache such neighbours.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

enum class Change {
  nothing,
  stream,
  event,
  thread,
  buffer,
  value,
  size,  // of a range, or of a kernel's list
  // For ranges.
  next_ranges,
  skip_in_target,
  skip_in_source,
  next_source,
  // For kernels.
  list,
  shape
};
inline constexpr int kChanges = 13;

// Whether it can make a difference to a step that moves data.
bool applies(Change how, const Step& step);
// A skip is `gap` bytes long. The step loses its holds.
void change(Drafter& drafter, Step& step, Change how, std::size_t gap = 8);

}  // namespace accord::check
