// Sizes and offsets at the boundaries, with guard bytes on both sides of each range.
#pragma once

#include <functional>

#include "harness/objects.hpp"

namespace accord::check {

struct Range {
  std::size_t to;    // the offset in the target
  std::size_t from;  // the offset in the source, if there is one
  std::size_t size;
};

// Sizes around the powers of two that drivers and staging buffers care about, at offset 0.
std::vector<Range> boundary_sizes();
// Offsets of every alignment, each with a few sizes.
std::vector<Range> boundary_offsets();
std::vector<Range> boundary_ranges();

enum class Place { device, pinned, pageable };

// Copies size bytes between two pointers, and returns once they are there.
using Copy = std::function<void(Byte* to, const Byte* from, std::size_t size)>;
// Fails unless each copy moves exactly its range and leaves the source as it was.
void expect_exact_copies(const std::string& function, Place target, Place source,
                         const std::vector<Range>& ranges, const Copy& copy);

using Fill = std::function<void(Byte* base, std::size_t offset, std::size_t size)>;
void expect_exact_fills(const std::string& function, int value, const std::vector<Range>& ranges,
                        const Fill& fill);

}  // namespace accord::check
