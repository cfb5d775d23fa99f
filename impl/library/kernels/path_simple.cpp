// The builds and launches of multiply_simple.cl.
#include <algorithm>

#include "kernels/path.hpp"
#include "sources.hpp"

namespace accord::impl::simple_path {
namespace {

constexpr int kTeamSize = 32;
constexpr int kTeamsPerUnit = 20;

void fit(const DeviceInfo& /*device*/, Variant& variant, const Workload& work) {
  // Work-items run in step in teams of about a warp. A team is fastest when all of it works on one block, so
  // the tile is the smallest that covers the block with one team, if the registers allow.
  const int max_rows = work.type.complex ? 2 : 4, max_columns = work.type.complex ? 4 : 6;
  variant.tile_rows = even_piece(divide_up(work.shape.m, 8), max_rows);
  const int across = kTeamSize / divide_up(work.shape.m, variant.tile_rows);
  variant.tile_columns = even_piece(divide_up(work.shape.n, std::max(across, 1)), max_columns);
}

std::string options(const DeviceInfo& /*device*/, const Variant& /*variant*/) { return ""; }

Launch launch(const DeviceInfo& device, const Variant& variant, const Workload& work, size_t max_group_size) {
  Launch launch = grid_of_tiles(variant, work, 1);
  // Some work-items had better idle than share a team with another chunk, whose updates come at other times.
  if (!device.is_cpu && launch.parts > kTeamSize / 4 && work.count < kMaxItems / 4 / launch.parts)
    launch.parts = divide_up(launch.parts, kTeamSize) * kTeamSize;
  // Work-items fall out of step with each compare-and-swap, so on a GPU a long chunk loses more than it
  // saves.
  const int longest = device.is_cpu ? 32 : work.scattered ? 1 : 4;
  launch.chunk = has_atomics(device, work.type)
                     ? chunk_for(work, launch, kTeamsPerUnit * kTeamSize * device.compute_units, longest)
                     : work.count;
  launch.group_size = std::min<size_t>(128, max_group_size);
  return launch;
}

}  // namespace

const Path kPath = {"simple", "multiply_simple", sources::kMultiplySimple, {16, 16, 16}, fit, options,
                    launch};

}  // namespace accord::impl::simple_path
