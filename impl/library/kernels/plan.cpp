#include "kernels/plan.hpp"

#include <algorithm>

#include "kernels/path.hpp"
#include "sources.hpp"

namespace accord::impl {
namespace {

/// The one kind of GPU on which the kernels have been tested.
constexpr int kTestedComputeCapability = 90;
/// A kernel for one shape is proved on that shape, which has to stay cheap. Larger blocks gain little from
/// one.
constexpr int kMaxProvedSide = 256;

const Path& path_of(KernelPath path) {
  switch (path) {
    case KernelPath::tensor:
      return tensor_path::kPath;
    case KernelPath::cpu:
      return cpu_path::kPath;
    case KernelPath::portable:
      return portable_path::kPath;
    case KernelPath::matrix:
      return portable_path::kMatrixPath;
    default:
      return simple_path::kPath;
  }
}

/// AMD's driver names a device after its instruction set.
bool has_matrix_cores(const DeviceInfo& device) {
  return device.name.starts_with("gfx90a") || device.name.starts_with("gfx94") ||
         device.name.starts_with("gfx950");
}

bool uses_vendor_code(const DeviceInfo& device, KernelPath path) {
  if (path == KernelPath::cpu || path == KernelPath::simple) return false;
  return device.compute_capability > 0 || device.name.starts_with("gfx") || device.driver == "intel" ||
         device.has_extension("cl_ext_float_atomics");
}

Variant fitted_variant(const DeviceInfo& device, KernelPath path, const Workload& work) {
  Variant variant;
  variant.path = path;
  variant.type = work.type;
  path_of(path).fit(device, variant, work);
  return variant;
}

}  // namespace

bool has_atomics(const DeviceInfo& device, ElementType type) {
  return type.real_bytes == 4 || device.has_long_atomics;
}

KernelPath choose_path(const DeviceInfo& device, ElementType type) {
  if (!has_atomics(device, type)) return KernelPath::simple;
  KernelPath path = settings().kernels;
  if (path == KernelPath::automatic) {
    path = device.is_cpu                     ? KernelPath::cpu
           : device.compute_capability >= 80 ? KernelPath::tensor
           : has_matrix_cores(device)        ? KernelPath::matrix
                                             : KernelPath::portable;
  }
  const bool only_doubles = path == KernelPath::tensor || path == KernelPath::matrix;
  const bool serves = only_doubles ? type == ElementType{8, false} : path != KernelPath::cpu || !type.complex;
  if (!serves) path = stand_in(path);
  const bool cramped = device.max_group_size < portable_path::kMinGroupSize;
  return cramped && path != KernelPath::cpu ? KernelPath::simple : path;
}

KernelPath stand_in(KernelPath path) {
  return path == KernelPath::tensor || path == KernelPath::matrix ? KernelPath::portable : KernelPath::simple;
}

const char* path_name(KernelPath path) { return path_of(path).name; }

bool needs_proof(const DeviceInfo& device, KernelPath path) {
  return uses_vendor_code(device, path) && device.compute_capability != kTestedComputeCapability;
}

Variant general_variant(const DeviceInfo& device, KernelPath path, ElementType type) {
  return fitted_variant(device, path, {type, 0, path_of(path).typical});
}

Variant special_variant(const DeviceInfo& device, KernelPath path, const Workload& given) {
  Workload work = given;
  if (std::max({work.shape.m, work.shape.n, work.shape.k}) > kMaxProvedSide && needs_proof(device, path))
    work.uniform = false;
  Variant variant = fitted_variant(device, path, work);
  if (work.uniform) {
    variant.shape = work.shape;
    variant.b_transposed = work.b_transposed();
  }
  return variant;
}

Recipe recipe_of(const DeviceInfo& device, const Variant& v) {
  std::string options = text("-DREAL_BYTES=", v.type.real_bytes, " -DCOMPLEX=", v.type.complex,
                             " -DHAS_ATOMICS=", has_atomics(device, v.type),
                             " -DVENDOR_CODE=", uses_vendor_code(device, v.path),
                             " -DCOMPUTE_CAPABILITY=", device.compute_capability,
                             " -DTILE_ROWS=", v.tile_rows, " -DTILE_COLUMNS=", v.tile_columns);
  if (v.shape.m > 0) {
    options +=
        text(" -DM=", v.shape.m, " -DN=", v.shape.n, " -DK=", v.shape.k, " -DB_TRANSPOSED=", v.b_transposed);
  }
  const Path& path = path_of(v.path);
  return {path.function, std::string(sources::kProduct) + path.source, options + path.options(device, v)};
}

Launch plan_launch(const DeviceInfo& device, const Variant& variant, const Workload& work,
                   size_t max_group_size) {
  return path_of(variant.path).launch(device, variant, work, max_group_size);
}

cl_int enqueue_products(Kernel& kernel, cl_command_queue queue, cl_event* event, const Launch& launch,
                        const Workload& work, const Buffers& buffers, double alpha) {
  const size_t workers = static_cast<size_t>(divide_up(work.count, launch.chunk)) * launch.parts;
  const WorkSize size = WorkSize::covering(workers * launch.worker_size, launch.group_size);
  const Shape shape = work.uniform ? work.shape : Shape{};
  const cl_int4 sizes = {{shape.m, shape.n, shape.k, work.transposed_up_to}};
  const cl_int4 split = {{work.count, launch.chunk, launch.parts, launch.parts_down}};
  const auto enqueue = [&](auto factor) {
    return kernel.enqueue(queue, event, size, buffers.stack, buffers.a, buffers.b, buffers.c, buffers.origin,
                          sizes, split, factor);
  };
  return work.type.real_bytes == sizeof(double) ? enqueue(alpha) : enqueue(static_cast<float>(alpha));
}

}  // namespace accord::impl
