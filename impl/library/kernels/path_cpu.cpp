// The builds and launches of multiply_cpu.cl.
#include <algorithm>

#include "kernels/path.hpp"
#include "sources.hpp"

namespace accord::impl::cpu_path {
namespace {

int native_lanes(const DeviceInfo& device, ElementType type) {
  const int doubles = device.double_lanes >= 8 ? 8 : device.double_lanes >= 4 ? 4 : 2;
  return doubles * 8 / type.real_bytes;
}

void fit(const DeviceInfo& device, Variant& variant, const Workload& work) {
  // 48 x 48 doubles leave room in a 32 KiB cache for the operands that stream past them.
  constexpr int kMaxSide = 48;
  const int sum_registers = device.double_lanes >= 8 ? 24 : 12;
  variant.lanes = native_lanes(device, work.type);
  while (variant.lanes > 2 && variant.lanes > work.shape.m) variant.lanes /= 2;
  const int vectors = divide_up(even_piece(work.shape.m, kMaxSide), variant.lanes);
  const int columns = even_piece(work.shape.n, kMaxSide);
  variant.patch_vectors = even_piece(vectors, 3);
  variant.patch_columns = even_piece(columns, std::min(sum_registers / variant.patch_vectors, 8));
  variant.tile_rows = divide_up(vectors, variant.patch_vectors) * variant.patch_vectors * variant.lanes;
  variant.tile_columns = divide_up(columns, variant.patch_columns) * variant.patch_columns;
}

std::string options(const DeviceInfo& /*device*/, const Variant& variant) {
  return text(" -DLANES=", variant.lanes, " -DPATCH_VECTORS=", variant.patch_vectors,
              " -DPATCH_COLUMNS=", variant.patch_columns);
}

Launch launch(const DeviceInfo& device, const Variant& variant, const Workload& work,
              size_t /*max_group_size*/) {
  Launch launch = grid_of_tiles(variant, work, 1);
  launch.chunk = chunk_for(work, launch, 16 * device.compute_units, 1024);
  return launch;
}

}  // namespace

const Path kPath = {"cpu", "multiply_cpu", sources::kMultiplyCpu, {32, 32, 32}, fit, options, launch};

}  // namespace accord::impl::cpu_path
