// The bytes of a rectangular transfer, on one of its sides. A plain transfer is a single row.
#pragma once

#include <array>
#include <cstddef>

namespace accord::mock {

struct Region {
  static Region row(std::size_t offset, std::size_t size) { return {offset, size, size, {size, 1, 1}}; }
  // Checks the arguments of a *Rect call. A pitch of 0 means no gaps.
  static Region rectangle(const size_t* origin, const size_t* extent, size_t row_pitch, size_t slice_pitch);

  std::size_t rows() const { return extent[1] * extent[2]; }
  std::size_t bytes() const { return extent[0] * rows(); }
  // Rows are numbered in the order of their addresses.
  std::size_t row_start(std::size_t row) const {
    return offset + row / extent[1] * slice_pitch + row % extent[1] * row_pitch;
  }
  // From the first byte to the last, with the gaps.
  std::size_t span() const { return row_start(rows() - 1) + extent[0] - offset; }
  Region packed() const { return {0, extent[0], extent[0] * extent[1], extent}; }

  std::size_t offset, row_pitch, slice_pitch;
  std::array<std::size_t, 3> extent;
};

// The two have the same extent.
bool regions_overlap(const std::byte* base, const Region& region, const std::byte* other_base,
                     const Region& other);
void copy_region(std::byte* target, const Region& to, const std::byte* source, const Region& from);

}  // namespace accord::mock
