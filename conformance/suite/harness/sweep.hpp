// Sizes and offsets at the boundaries, with guard bytes on both sides of each range.
#pragma once

#include "harness/objects.hpp"
#include "harness/operations.hpp"

namespace accord::check {

struct Range {
  std::size_t to;    // the offset in the target
  std::size_t from;  // the offset in the source, if there is one
  std::size_t size;
};

// Sizes around the powers of two that drivers and staging buffers care about, at offset 0.
std::vector<Range> boundary_sizes(bool full);
// Offsets of every alignment, each with a few sizes.
std::vector<Range> boundary_offsets();
std::vector<Range> boundary_ranges(bool full);

struct Sweep {
  Op op;
  std::vector<Range> ranges;
  HostKind host = HostKind::pinned;
  int value = 0;
};

// Fails unless the operation has its effect on each range, and none on any other byte of its operands.
void expect_exact(Backend& backend, const Sweep& sweep);

}  // namespace accord::check
