// The builds and launches of multiply_portable.cl, with and without AMD's matrix cores.
#include <algorithm>
#include <climits>

#include "kernels/path.hpp"
#include "sources.hpp"

namespace accord::impl::portable_path {
namespace {

// The limits on a work-item keep it within 128 registers of 4 bytes, which is all that Intel's GPUs give it.
constexpr int kMaxSumBytes = 128;
constexpr int kMaxShareBytes = 96;
constexpr int kMaxSums = 16;
constexpr int kMaxShare = 12;
constexpr int kMaxDepth = 16;
constexpr int kMaxSide = 64;
constexpr int kMaxGroupSize = 256;
constexpr int kLongestChunk = 32;
constexpr int kWavefront = 64;
constexpr int kFragment = 16;  ///< Rows and columns of C in one matrix instruction.

/// Work-items that run in step, or on Intel's GPUs two sub-groups. Compilers drop the barriers of a group
/// that is one sub-group.
int least_group_size(const DeviceInfo& device) {
  return device.name.starts_with("gfx9") ? kWavefront : kMinGroupSize;
}

/// Deals the tile out to the group with the fewest sums and operands for each work-item. Returns whether any
/// way fits the registers.
bool interleave(Variant& variant) {
  if (std::max(variant.tile_rows, variant.tile_columns) > variant.group_size) return false;
  const int max_sums = std::min(kMaxSumBytes / variant.type.bytes(), kMaxSums);
  int least_cost = INT_MAX;
  for (int most_rows = 1; most_rows <= std::min(variant.tile_rows, max_sums / 2); ++most_rows) {
    const int down = 2 * divide_up(variant.tile_rows, 2 * most_rows);
    if (2 * down > variant.group_size) continue;
    const int rows = divide_up(variant.tile_rows, down);
    const int columns = divide_up(variant.tile_columns, variant.group_size / down / 2 * 2);
    const int cost = rows * columns + 2 * (rows + columns);
    if (rows * columns > max_sums || cost >= least_cost) continue;
    least_cost = cost;
    variant.down = down;
    variant.across = 2 * divide_up(variant.tile_columns, 2 * columns);
  }
  return least_cost < INT_MAX;
}

/// The most steps along k for which a work-item's share of both slabs fits its registers.
int deepest_slab(const Variant& variant, const Workload& work) {
  const auto loads = [&](int depth, int side, bool whole) {
    return divide_up(depth * side, whole ? variant.group_size : variant.group_size / side * side);
  };
  const bool whole_a = work.uniform && variant.tile_rows == work.shape.m;
  const bool whole_b = work.uniform && variant.tile_columns == work.shape.n && work.b_transposed();
  const int max_share = std::min(kMaxShareBytes / variant.type.bytes(), kMaxShare);
  int depth = std::min(kMaxDepth, work.shape.k);
  while (depth > 1 &&
         loads(depth, variant.tile_rows, whole_a) + loads(depth, variant.tile_columns, whole_b) > max_share)
    --depth;
  return depth;
}

/// Lists of like sizes share a kernel.
Shape rounded_shape(const Workload& work) {
  const auto rounded = [](int size) { return size <= 8 ? size : divide_up(size, 8) * 8; };
  return work.uniform ? work.shape
                      : Shape{rounded(work.shape.m), rounded(work.shape.n), rounded(work.shape.k)};
}

/// One group for a whole block if it can be, so that A and B are read once, and then the smallest that will
/// do.
void fit(const DeviceInfo& device, Variant& variant, const Workload& given) {
  Workload work = given;
  work.shape = rounded_shape(given);
  const int largest = static_cast<int>(std::min<size_t>(device.max_group_size, kMaxGroupSize));
  for (int side = kMaxSide; variant.depth == 0; side -= 8) {
    variant.tile_rows = even_piece(work.shape.m, side);
    variant.tile_columns = even_piece(work.shape.n, side);
    variant.group_size = std::min(least_group_size(device), largest);
    while (variant.group_size <= largest && !interleave(variant)) variant.group_size *= 2;
    if (variant.group_size <= largest) variant.depth = even_piece(work.shape.k, deepest_slab(variant, work));
  }
}

void fit_matrix_cores(const DeviceInfo& /*device*/, Variant& variant, const Workload& given) {
  Workload work = given;
  work.shape = rounded_shape(given);
  const auto side = [](int size) {
    return std::min(kFragment * even_piece(divide_up(size, kFragment), 3), size);
  };
  variant.tile_rows = side(work.shape.m);
  variant.tile_columns = side(work.shape.n);
  variant.group_size = kWavefront;
  variant.down = kFragment;
  variant.across = kWavefront / kFragment;
  variant.depth = 4 * even_piece(divide_up(work.shape.k, 4), divide_up(deepest_slab(variant, work), 4));
}

std::string options(const DeviceInfo& device, const Variant& variant) {
  // The extension's add exists only in the later language.
  const bool float_atomics = variant.type.real_bytes == 8 && device.has_extension("cl_ext_float_atomics");
  return text(" -DGROUP=", variant.group_size, " -DDOWN=", variant.down, " -DACROSS=", variant.across,
              " -DDEPTH=", variant.depth, " -DMATRIX_CORES=", variant.path == KernelPath::matrix,
              float_atomics ? " -cl-std=CL3.0" : "");
}

Launch launch(const DeviceInfo& device, const Variant& variant, const Workload& work,
              size_t /*max_group_size*/) {
  Launch launch = grid_of_tiles(variant, work, variant.group_size);
  // So many of the smallest groups all run at once, and larger ones in about two waves. What Intel calls a
  // compute unit is an eighth of other makers'.
  const int for_each_unit = variant.group_size == kMinGroupSize ? 20 : 30;
  const int groups = for_each_unit / (device.driver == "intel" ? 5 : 1) * device.compute_units;
  const int longest = work.scattered ? 4 : kLongestChunk;
  launch.chunk = chunk_for(work, launch, groups, longest);
  launch.group_size = variant.group_size;
  return launch;
}

}  // namespace

const Path kPath = {"portable", "multiply_portable", sources::kMultiplyPortable, {16, 16, 16}, fit, options,
                    launch};
const Path kMatrixPath = {"matrix",     "multiply_portable", sources::kMultiplyPortable,
                          {16, 16, 16}, fit_matrix_cores,    options,
                          launch};

}  // namespace accord::impl::portable_path
