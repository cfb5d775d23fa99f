// What plan.cpp needs to know of each multiplication kernel, and the arithmetic that they share.
#pragma once

#include <algorithm>

#include "kernels/plan.hpp"

namespace accord::impl {

struct Path {
  const char* name;
  const char* function;
  const char* source;
  /// The general kernel is fitted to this block. A middling one also keeps it small and quick to compile.
  Shape typical;
  /// Sets the tile, and whatever else the kernel is built with.
  void (*fit)(const DeviceInfo&, Variant&, const Workload&);
  /// Beyond those of product.cl.
  std::string (*options)(const DeviceInfo&, const Variant&);
  Launch (*launch)(const DeviceInfo&, const Variant&, const Workload&, size_t max_group_size);
};

namespace cpu_path {
extern const Path kPath;
}
namespace portable_path {
constexpr int kMinGroupSize = 32;
extern const Path kPath;
extern const Path kMatrixPath;
}  // namespace portable_path
namespace simple_path {
extern const Path kPath;
}
namespace tensor_path {
extern const Path kPath;
}

/// Kernels number their work-items in 32 bits.
constexpr long long kMaxItems = 1LL << 31;

inline int divide_up(long long value, long long divisor) {
  return static_cast<int>((value + divisor - 1) / divisor);
}

/// The size of each piece when a length is cut evenly into as few pieces as the limit allows.
inline int even_piece(int length, int limit) { return divide_up(length, divide_up(length, limit)); }

/// A part for each tile of a block. Where that would be too many work-items, workers take several tiles.
inline Launch grid_of_tiles(const Variant& variant, const Workload& work, int worker_size) {
  const long long most = std::max((kMaxItems - 1) / worker_size / work.count, 1LL);
  const long long down = std::min<long long>(divide_up(work.shape.m, variant.tile_rows), most);
  const long long across = std::min<long long>(divide_up(work.shape.n, variant.tile_columns), most / down);
  return {.parts = static_cast<int>(down * across),
          .parts_down = static_cast<int>(down),
          .worker_size = worker_size};
}

/// Long chunks save atomic updates, and short ones keep every part of the device busy. This one gives about
/// so many workers.
inline int chunk_for(const Workload& work, const Launch& launch, int workers, int longest) {
  return std::clamp(divide_up(static_cast<long long>(work.count) * launch.parts, workers), 1, longest);
}

}  // namespace accord::impl
