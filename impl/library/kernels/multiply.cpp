#include "kernels/multiply.hpp"

#include <algorithm>

#include "kernels/argument.hpp"
#include "runtime/background.hpp"
#include "runtime/counters.hpp"
#include "runtime/messages.hpp"

namespace accord::impl {
namespace {

// A kernel of its own is compiled once a workload has come to this many products or operations: about
// thirty full stacks. A test that touches each of many shapes briefly never gets there.
constexpr double products_to_specialize = 1e6;
constexpr double operations_to_specialize = 2e10;

struct ChosenKernel {
  Variant variant;
  Kernel* kernel = nullptr;
  bool special = false;
};

/// Builds a kernel that another can stand in for. A failure is said once, and never tried again.
Kernel* try_build(const DeviceInfo& device, KernelSlot& slot, const Variant& variant, const char* stand_in) {
  if (slot.abandoned) return nullptr;
  try {
    return &slot.require([&] { return recipe_of(device, variant); });
  } catch (const std::exception& error) {
    if (!slot.abandoned.exchange(true))
      say(text("using the ", stand_in, " kernel instead, because ", error.what()));
    return nullptr;
  }
}

ChosenKernel special_kernel(Context& context, KernelPath path, const Workload& work) {
  const Variant variant = special_variant(context.info(), path, work);
  KernelSlot& slot = context.kernels().slot(key_of(variant));
  if (Kernel* kernel = slot.ready()) return {variant, kernel, true};
  if (settings().specialize == Specialize::automatic) {
    const double operations = 2.0 * work.shape.m * work.shape.n * work.shape.k;
    const double demand = slot.demand +=
        work.count * std::max(1 / products_to_specialize, operations / operations_to_specialize);
    if (demand < 1) return {};
    if (!settings().plain) {
      if (slot.ordered.exchange(true)) return {};
      run_in_background([owner = context.shared_from_this(), &slot, variant] {
        try_build(owner->info(), slot, variant, "general");
      });
      return {};
    }
  }
  return {variant, try_build(context.info(), slot, variant, "general"), true};
}

ChosenKernel choose_kernel(Context& context, KernelPath path, const Workload& work) {
  const DeviceInfo& device = context.info();
  const Variant general = general_variant(device, path, work.type);
  KernelSlot& slot = context.kernels().slot(key_of(general));
  if (settings().specialize != Specialize::never && !slot.abandoned) {
    const ChosenKernel special = special_kernel(context, path, work);
    if (special.kernel != nullptr) return special;
  }
  if (path == KernelPath::portable)
    return {general, &slot.require([&] { return recipe_of(device, general); })};
  if (Kernel* kernel = try_build(device, slot, general, "portable")) return {general, kernel};
  return choose_kernel(context, KernelPath::portable, work);
}

void count_products(const ChosenKernel& chosen, int products) {
  const KernelPath path = chosen.variant.path;
  count(path == KernelPath::tensor ? Counter::tensor_products
        : path == KernelPath::cpu  ? Counter::cpu_products
                                   : Counter::portable_products,
        products);
  if (chosen.special) count(Counter::specialized_products, products);
}

}  // namespace

void multiply(Stream& stream, const Workload& work, const Operands& operands, double alpha) {
  // Offsets in a device stack cannot be checked from here, but each array must hold at least one block.
  const Shape shape = work.uniform ? work.shape : Shape{};
  const size_t real = work.type.real_bytes;
  const auto bytes = [&](size_t rows, size_t columns) { return rows * columns * work.type.bytes(); };
  const size_t stack_bytes = sizeof(int) * (work.uniform ? 3 : 6) * work.count;
  Argument stack = argument(stream, operands.stack, stack_bytes, sizeof(int), "stack");
  Argument a = argument(stream, operands.a, bytes(shape.m, shape.k), real, "matrix A");
  Argument b = argument(stream, operands.b, bytes(shape.k, shape.n), real, "matrix B");
  Argument c = argument(stream, operands.c, bytes(shape.m, shape.n), real, "matrix C");

  const DeviceInfo& device = stream.context().info();
  const ChosenKernel chosen = choose_kernel(stream.context(), choose_path(device, work.type), work);
  const Launch launch = plan_launch(device, chosen.variant, work, chosen.kernel->max_group_size());
  const cl_ulong4 origin = {{stack.origin, a.origin, b.origin, c.origin}};
  const cl_int4 sizes = {{shape.m, shape.n, shape.k, work.transposed_up_to}};
  const cl_int4 split = {{work.count, launch.chunk, launch.parts, 0}};
  stream.submit(
      {"a multiplication",
       {std::move(stack.storage), std::move(a.storage), std::move(b.storage), std::move(c.storage)}},
      [&](cl_command_queue queue, cl_event* event) {
        const auto enqueue = [&](auto factor) {
          return chosen.kernel->enqueue(queue, event, WorkSize::of_groups(launch.groups, launch.group_size),
                                        stack.buffer, a.buffer, b.buffer, c.buffer, origin, sizes, split,
                                        factor);
        };
        return real == sizeof(double) ? enqueue(alpha) : enqueue(static_cast<float>(alpha));
      });
  count_products(chosen, work.count);
}

}  // namespace accord::impl
