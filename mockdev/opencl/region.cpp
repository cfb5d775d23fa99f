#include "opencl/region.hpp"

#include "core/pages.hpp"
#include "opencl/object.hpp"

namespace accord::mock {
namespace {

size_t checked_sum(size_t base, size_t count, size_t pitch) {
  size_t result = 0;
  require(!__builtin_mul_overflow(count, pitch, &result) && !__builtin_add_overflow(result, base, &result),
          CL_INVALID_VALUE, "the region is beyond the address space");
  return result;
}

}  // namespace

Region Region::rectangle(const size_t* origin, const size_t* extent, size_t row_pitch, size_t slice_pitch) {
  require(origin != nullptr && extent != nullptr, CL_INVALID_VALUE, "no origin or no region");
  require(extent[0] > 0 && extent[1] > 0 && extent[2] > 0, CL_INVALID_VALUE, "the region is empty");
  if (row_pitch == 0) row_pitch = extent[0];
  const size_t slice = checked_sum(0, extent[1], row_pitch);
  if (slice_pitch == 0) slice_pitch = slice;
  require(row_pitch >= extent[0] && slice_pitch >= slice && slice_pitch % row_pitch == 0, CL_INVALID_VALUE,
          "a pitch does not fit the region");
  const size_t offset = checked_sum(checked_sum(origin[0], origin[1], row_pitch), origin[2], slice_pitch);
  checked_sum(offset, extent[2], slice_pitch);
  return {offset, row_pitch, slice_pitch, {extent[0], extent[1], extent[2]}};
}

bool regions_overlap(const std::byte* base, const Region& region, const std::byte* other_base,
                     const Region& other) {
  for (size_t i = 0, j = 0; i < region.rows() && j < other.rows();) {
    const std::byte* mine = base + region.row_start(i);
    const std::byte* theirs = other_base + other.row_start(j);
    if (mine < theirs + other.extent[0] && theirs < mine + region.extent[0]) return true;
    ++(mine < theirs ? i : j);
  }
  return false;
}

void copy_region(std::byte* target, const Region& to, const std::byte* source, const Region& from) {
  for (size_t row = 0; row < to.rows(); ++row) {
    copy_bytes(target + to.row_start(row), source + from.row_start(row), to.extent[0]);
  }
}

}  // namespace accord::mock
