// Which multiplication kernel to build, and how to launch it: all derived from the shape and the device.
#pragma once

#include <compare>

#include "common/kernel_table.hpp"
#include "runtime/device_groups.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {

struct ElementType {
  int real_bytes;
  bool complex;

  int bytes() const { return complex ? 2 * real_bytes : real_bytes; }
  auto operator<=>(const ElementType&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Shape {
  int m = 0;
  int n = 0;
  int k = 0;

  auto operator<=>(const Shape&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// What is known of a stack on the host.
struct Workload {
  ElementType type;
  int count = 0;
  Shape shape;               ///< Of every entry if uniform, and else the largest sizes seen.
  bool uniform = false;      ///< Three ints an entry, where a list of tasks has six.
  int transposed_up_to = 0;  ///< The largest n and k at which B is stored transposed.
  bool scattered = false;    ///< Neighbouring entries seldom share a C block, so long chunks save nothing.
  int least_block = 0;       ///< Elements in the smallest C block seen. 0 unless the tasks are to be grouped.

  bool b_transposed() const { return shape.n <= transposed_up_to && shape.k <= transposed_up_to; }
};

/// One build of a multiplication kernel.
struct Variant {
  KernelPath path = KernelPath::portable;
  ElementType type{};
  Shape shape;  ///< Zeros if the kernel reads shapes at run time.
  bool b_transposed = false;
  int tile_rows = 0;
  int tile_columns = 0;
  // The rest is explained in the kernels that use it, and is 0 for the others.
  int depth = 0;
  int batch = 0;
  int tiny_batch = 0;
  int group_size = 0;
  int down = 0;
  int across = 0;
  int lanes = 0;
  int patch_vectors = 0;
  int patch_columns = 0;

  auto operator<=>(const Variant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Launch {
  int chunk = 1;
  int parts = 1;
  int parts_down = 1;
  int worker_size = 1;  ///< In work-items, as is the group's.
  size_t group_size = 1;
};

bool has_atomics(const DeviceInfo& device, ElementType type);
KernelPath choose_path(const DeviceInfo& device, ElementType type);
/// The path to take when this one fails. Nothing stands in for the simple one.
KernelPath stand_in(KernelPath path);
const char* path_name(KernelPath path);

/// Whether the path's kernels use a maker's own instructions on hardware where they have not been tested.
bool needs_proof(const DeviceInfo& device, KernelPath path);

/// Serves every workload of its type.
Variant general_variant(const DeviceInfo& device, KernelPath path, ElementType type);
/// Faster on this workload, unless it is the general variant. For a list of tasks it is still right for every
/// shape.
Variant special_variant(const DeviceInfo& device, KernelPath path, const Workload& work);

Recipe recipe_of(const DeviceInfo& device, const Variant& variant);
Launch plan_launch(const DeviceInfo& device, const Variant& variant, const Workload& work,
                   size_t max_group_size);

/// The stack, A, B and C: their buffers, and their offsets in ints and reals.
struct Buffers {
  cl_mem stack, a, b, c;
  cl_ulong4 origin;
};

/// Returns the driver's code for the launch.
cl_int enqueue_products(Kernel& kernel, cl_command_queue queue, cl_event* event, const Launch& launch,
                        const Workload& work, const Buffers& buffers, double alpha);

}  // namespace accord::impl
