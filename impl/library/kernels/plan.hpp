// Which multiplication kernel to build, and how to launch it: all derived from the shape and the device.
#pragma once

#include "common/kernel_table.hpp"
#include "runtime/device_groups.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {

struct ElementType {
  int real_bytes;
  bool complex;

  int bytes() const { return complex ? 2 * real_bytes : real_bytes; }
};

struct Shape {
  int m = 0;
  int n = 0;
  int k = 0;
};

/// What is known of a stack on the host.
struct Workload {
  ElementType type;
  int count = 0;
  Shape shape;               ///< Of every entry if uniform, and else the largest sizes seen.
  bool uniform = false;      ///< Three ints an entry, where a list of tasks has six.
  int transposed_up_to = 0;  ///< The largest n and k at which B is stored transposed.
  bool scattered = false;    ///< Neighbouring entries seldom share a C block, so long chunks save nothing.
};

/// One build of a multiplication kernel.
struct Variant {
  KernelPath path = KernelPath::portable;
  ElementType type{};
  Shape shape;  ///< Zeros if the kernel reads shapes at run time.
  bool b_transposed = false;
  int tile_rows = 0;
  int tile_columns = 0;
  int depth = 0;  ///< Tensor path only, as is batch.
  int batch = 0;
  int lanes = 0;  ///< CPU path only, as is the patch.
  int patch_vectors = 0;
  int patch_columns = 0;
};

struct Launch {
  int chunk;
  int parts;
  size_t groups;
  size_t group_size;
};

bool has_atomics(const DeviceInfo& device, ElementType type);
KernelPath choose_path(const DeviceInfo& device, ElementType type);

/// Serves every workload of its type.
Variant general_variant(const DeviceInfo& device, KernelPath path, ElementType type);
/// Faster on this workload. For a list of tasks it is still right for every shape.
Variant special_variant(const DeviceInfo& device, KernelPath path, const Workload& work);

using KernelKey = std::pair<const char*, std::array<int, 8>>;
KernelKey key_of(const Variant& variant);
Recipe recipe_of(const DeviceInfo& device, const Variant& variant);
Launch plan_launch(const DeviceInfo& device, const Variant& variant, const Workload& work,
                   size_t max_group_size);

}  // namespace accord::impl
