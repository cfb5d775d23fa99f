#include "kernels/plan.hpp"

#include <algorithm>

#include "sources.hpp"

namespace accord::impl {
namespace {

constexpr int warp_size = 32;
// A multiprocessor of every NVIDIA GPU with tensor cores for doubles.
constexpr int warp_schedulers = 4;
constexpr int scheduler_registers = 16384;
// So many on a multiprocessor hide the latency of memory. More would only shorten the chunks.
constexpr int enough_warps = 20;
constexpr int fragment = 8;  ///< Rows and columns of C in one tensor instruction.

int divide_up(long long value, long long divisor) {
  return static_cast<int>((value + divisor - 1) / divisor);
}

/// The size of each piece when a length is cut evenly into as few pieces as the limit allows.
int even_piece(int length, int limit) { return divide_up(length, divide_up(length, limit)); }

void fit_tensor(Variant& variant, const Workload& work) {
  // Sums take most of a lane's registers. The larger the tile, the fewer are left for operands.
  const int down = even_piece(divide_up(work.shape.m, fragment), 5);
  const int across = even_piece(divide_up(work.shape.n, fragment), 5);
  const int steps = divide_up(work.shape.k, 4);
  variant.tile_rows = fragment * down;
  variant.tile_columns = fragment * across;
  variant.depth = even_piece(steps, down * across > 6 ? 2 : 4);
  variant.batch = down * across == 1 && steps <= 2 ? 2 : 1;
}

/// Warps that share a multiprocessor. The build is held to the registers that this leaves each lane, so that
/// a launch can be cut to what runs at once.
int resident_warps(const Variant& variant) {
  const int down = variant.tile_rows / fragment, across = variant.tile_columns / fragment;
  const int for_addresses = variant.shape.m > 0 ? 28 : 48;
  const int needed = 4 * down * across + 2 * variant.depth * variant.batch * (down + across) + for_addresses;
  // The assembler refuses the wider instruction with fewer than 64. Where k takes several rounds of loads, it
  // needs room to start one round while the last is multiplied.
  const bool overlaps = variant.shape.k > 4 * variant.depth && down * across > 2;
  const int registers = std::max(needed, overlaps ? 128 : 64);
  return warp_schedulers * (scheduler_registers / warp_size / (divide_up(registers, 8) * 8));
}

int register_limit(const Variant& variant) {
  return std::min(warp_schedulers * scheduler_registers / warp_size / resident_warps(variant) / 8 * 8, 255);
}

void fit_portable(Variant& variant, const Workload& work) {
  // Work-items run in step in teams of about a warp. A team is fastest when all of it works on one block, so
  // the tile is the smallest that covers the block with one team, if the registers allow.
  const int max_rows = work.type.complex ? 2 : 4, max_columns = work.type.complex ? 4 : 6;
  variant.tile_rows = even_piece(divide_up(work.shape.m, 8), max_rows);
  const int across = warp_size / divide_up(work.shape.m, variant.tile_rows);
  variant.tile_columns = even_piece(divide_up(work.shape.n, std::max(across, 1)), max_columns);
}

int native_lanes(const DeviceInfo& device, ElementType type) {
  const int doubles = device.double_lanes >= 8 ? 8 : device.double_lanes >= 4 ? 4 : 2;
  return doubles * 8 / type.real_bytes;
}

void fit_cpu(const DeviceInfo& device, Variant& variant, const Workload& work) {
  // 48 x 48 doubles leave room in a 32 KiB cache for the operands that stream past them.
  constexpr int max_side = 48;
  const int sum_registers = device.double_lanes >= 8 ? 24 : 12;
  variant.lanes = native_lanes(device, work.type);
  while (variant.lanes > 2 && variant.lanes > work.shape.m) variant.lanes /= 2;
  const int vectors = divide_up(even_piece(work.shape.m, max_side), variant.lanes);
  const int columns = even_piece(work.shape.n, max_side);
  variant.patch_vectors = even_piece(vectors, 3);
  variant.patch_columns = even_piece(columns, std::min(sum_registers / variant.patch_vectors, 8));
  variant.tile_rows = divide_up(vectors, variant.patch_vectors) * variant.patch_vectors * variant.lanes;
  variant.tile_columns = divide_up(columns, variant.patch_columns) * variant.patch_columns;
}

Variant fitted_variant(const DeviceInfo& device, KernelPath path, const Workload& work) {
  Variant variant;
  variant.path = path;
  variant.type = work.type;
  if (path == KernelPath::tensor) {
    fit_tensor(variant, work);
  } else if (path == KernelPath::cpu) {
    fit_cpu(device, variant, work);
  } else {
    fit_portable(variant, work);
  }
  return variant;
}

std::pair<const char*, const char*> name_and_source(KernelPath path) {
  static constexpr std::pair<const char*, const char*> tensor = {"multiply_tensor", sources::kMultiplyTensor},
                                                       cpu = {"multiply_cpu", sources::kMultiplyCpu},
                                                       portable = {"multiply_portable",
                                                                   sources::kMultiplyPortable};
  return path == KernelPath::tensor ? tensor : path == KernelPath::cpu ? cpu : portable;
}

/// Long chunks save atomic updates, and short ones keep every part of the device busy.
int chunk_length(const DeviceInfo& device, const Variant& variant, const Workload& work, int parts) {
  if (!has_atomics(device, work.type)) return work.count;
  const long long jobs = static_cast<long long>(work.count) * parts;
  if (variant.path == KernelPath::cpu) return std::clamp(divide_up(jobs, 16 * device.compute_units), 1, 1024);
  if (variant.path == KernelPath::portable) {
    // Work-items fall out of step with each compare-and-swap, so on a GPU a long chunk loses more than it
    // saves.
    const int longest = device.is_cpu ? 32 : work.scattered ? 1 : 4;
    return std::clamp(divide_up(jobs, enough_warps * warp_size * device.compute_units), 1, longest);
  }
  // As few waves of warps as a chunk's 32 entries allow, and all of them full.
  const int wave =
      std::max(std::min(resident_warps(variant), enough_warps) * device.compute_units / parts, 1);
  const int waves = divide_up(work.count, static_cast<long long>(wave) * warp_size);
  const int chunk = divide_up(work.count, static_cast<long long>(wave) * waves);
  return work.scattered ? std::min(chunk, 2 * variant.batch) : chunk;
}

}  // namespace

bool has_atomics(const DeviceInfo& device, ElementType type) {
  return type.real_bytes == 4 || device.has_long_atomics;
}

KernelPath choose_path(const DeviceInfo& device, ElementType type) {
  KernelPath path = settings().kernels;
  if (path == KernelPath::automatic) {
    path = device.is_cpu                     ? KernelPath::cpu
           : device.compute_capability >= 80 ? KernelPath::tensor
                                             : KernelPath::portable;
  }
  const bool serves =
      !type.complex && has_atomics(device, type) && (path != KernelPath::tensor || type.real_bytes == 8);
  return serves ? path : KernelPath::portable;
}

Variant general_variant(const DeviceInfo& device, KernelPath path, ElementType type) {
  // Fitted to a middling block, which also keeps the kernel small and so quick to compile.
  const Shape typical = path == KernelPath::cpu ? Shape{32, 32, 32} : Shape{16, 16, 16};
  return fitted_variant(device, path, {type, 0, typical});
}

Variant special_variant(const DeviceInfo& device, KernelPath path, const Workload& work) {
  Variant variant = fitted_variant(device, path, work);
  if (work.uniform) {
    variant.shape = work.shape;
    variant.b_transposed = std::max(work.shape.n, work.shape.k) <= work.transposed_up_to;
  }
  return variant;
}

KernelKey key_of(const Variant& v) {
  const int flags = v.type.real_bytes * 4 + (v.type.complex ? 2 : 0) + (v.b_transposed ? 1 : 0);
  const int inner = (((v.depth * 32 + v.batch) * 32 + v.lanes) * 32 + v.patch_vectors) * 32 + v.patch_columns;
  return {name_and_source(v.path).first,
          {flags, v.shape.m, v.shape.n, v.shape.k, v.tile_rows, v.tile_columns, inner}};
}

Recipe recipe_of(const DeviceInfo& device, const Variant& v) {
  const bool ptx = v.path == KernelPath::tensor || settings().kernels == KernelPath::automatic;
  std::string options = text("-DREAL_BYTES=", v.type.real_bytes, " -DCOMPLEX=", v.type.complex,
                             " -DHAS_ATOMICS=", has_atomics(device, v.type),
                             " -DCOMPUTE_CAPABILITY=", ptx ? device.compute_capability : 0,
                             " -DTILE_ROWS=", v.tile_rows, " -DTILE_COLUMNS=", v.tile_columns);
  if (v.shape.m > 0) {
    options +=
        text(" -DM=", v.shape.m, " -DN=", v.shape.n, " -DK=", v.shape.k, " -DB_TRANSPOSED=", v.b_transposed);
  }
  if (v.path == KernelPath::tensor) options += text(" -DDEPTH=", v.depth, " -DBATCH=", v.batch);
  if (v.path == KernelPath::tensor && device.compute_capability > 0)
    options += text(" -cl-nv-maxrregcount=", register_limit(v));
  if (v.path == KernelPath::cpu) {
    options += text(" -DLANES=", v.lanes, " -DPATCH_VECTORS=", v.patch_vectors,
                    " -DPATCH_COLUMNS=", v.patch_columns);
  }
  const auto [name, source] = name_and_source(v.path);
  return {name, std::string(sources::kProduct) + source, options};
}

Launch plan_launch(const DeviceInfo& device, const Variant& variant, const Workload& work,
                   size_t max_group_size) {
  const long long tiles = static_cast<long long>(divide_up(work.shape.m, variant.tile_rows)) *
                          divide_up(work.shape.n, variant.tile_columns);
  const int team = variant.path == KernelPath::tensor ? warp_size : 1;
  // Kernels number their work-items in 32 bits. Where there are more tiles than parts, workers take several.
  const long long max_parts = std::max((1LL << 31) / team / work.count, 1LL);
  // Some work-items had better idle than share a team with another chunk, whose updates come at other times.
  const long long grain =
      variant.path == KernelPath::portable && !device.is_cpu && tiles > warp_size / 4 ? warp_size : 1;
  const int parts = static_cast<int>(std::min((tiles + grain - 1) / grain * grain, max_parts));
  const int chunk = chunk_length(device, variant, work, parts);
  const size_t items = static_cast<size_t>(divide_up(work.count, chunk)) * parts * team;
  const size_t group_size =
      variant.path == KernelPath::cpu ? 1 : std::min<size_t>(128, max_group_size) / team * team;
  return {chunk, parts, (items + group_size - 1) / group_size, group_size};
}

}  // namespace accord::impl
