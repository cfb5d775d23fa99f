// The builds and launches of multiply_tensor.cl.
#include <algorithm>

#include "kernels/path.hpp"
#include "sources.hpp"

namespace accord::impl::tensor_path {
namespace {

constexpr int kWarpSize = 32;
// A multiprocessor of every NVIDIA GPU with tensor cores for doubles.
constexpr int kWarpSchedulers = 4;
constexpr int kSchedulerRegisters = 16384;
// So many on a multiprocessor hide the latency of memory. More would only shorten the chunks.
constexpr int kEnoughWarps = 20;
constexpr int kFragment = 8;  ///< Rows and columns of C in one tensor instruction.

void fit(const DeviceInfo& /*device*/, Variant& variant, const Workload& work) {
  // Sums take most of a lane's registers. The larger the tile, the fewer are left for operands.
  const int down = even_piece(divide_up(work.shape.m, kFragment), 5);
  const int across = even_piece(divide_up(work.shape.n, kFragment), 5);
  const int steps = divide_up(work.shape.k, 4);
  variant.tile_rows = kFragment * down;
  variant.tile_columns = kFragment * across;
  variant.depth = even_piece(steps, down * across > 6 ? 2 : 4);
  variant.batch = down * across == 1 && steps <= 2 ? 2 : 1;
  // Tiny blocks would leave most of the general kernel's loads and instructions empty. A larger batch for
  // them would add more to the time of its build than it saves.
  if (!work.uniform && down == 2 && across == 2 && variant.depth == 4) variant.tiny_batch = 2;
}

/// Warps that share a multiprocessor. The build is held to the registers that this leaves each lane, so that
/// a launch can be cut to what runs at once.
int resident_warps(const Variant& variant) {
  const int down = variant.tile_rows / kFragment, across = variant.tile_columns / kFragment;
  const int for_addresses = variant.shape.m > 0 ? 28 : 48;
  const int needed = 4 * down * across + 2 * variant.depth * variant.batch * (down + across) + for_addresses;
  // The assembler refuses the wider instruction with fewer than 64. Where k takes several rounds of loads, it
  // needs room to start one round while the last is multiplied.
  const bool overlaps = variant.shape.k > 4 * variant.depth && down * across > 2;
  const int registers = std::max(needed, overlaps ? 128 : 64);
  return kWarpSchedulers * (kSchedulerRegisters / kWarpSize / (divide_up(registers, 8) * 8));
}

int register_limit(const Variant& variant) {
  return std::min(kWarpSchedulers * kSchedulerRegisters / kWarpSize / resident_warps(variant) / 8 * 8, 255);
}

std::string options(const DeviceInfo& device, const Variant& variant) {
  return text(" -DDEPTH=", variant.depth, " -DBATCH=", variant.batch, " -DTINY_BATCH=", variant.tiny_batch,
              device.compute_capability > 0 ? text(" -cl-nv-maxrregcount=", register_limit(variant)) : "");
}

Launch launch(const DeviceInfo& device, const Variant& variant, const Workload& work, size_t max_group_size) {
  Launch launch = grid_of_tiles(variant, work, kWarpSize);
  // As few waves of warps as a chunk's 32 entries allow, and all of them full.
  const int wave =
      std::max(std::min(resident_warps(variant), kEnoughWarps) * device.compute_units / launch.parts, 1);
  const int waves = divide_up(work.count, static_cast<long long>(wave) * kWarpSize);
  launch.chunk = divide_up(work.count, static_cast<long long>(wave) * waves);
  const bool large_tile = variant.tile_rows * variant.tile_columns > 4 * kFragment * kFragment;
  if (work.scattered) launch.chunk = std::min(launch.chunk, large_tile ? 4 : 2 * variant.batch);
  launch.group_size = std::min<size_t>(128, max_group_size) / kWarpSize * kWarpSize;
  return launch;
}

}  // namespace

const Path kPath = {"tensor", "multiply_tensor", sources::kMultiplyTensor, {16, 16, 16}, fit, options,
                    launch};

}  // namespace accord::impl::tensor_path
