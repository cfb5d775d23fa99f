#include "kernels/multiply.hpp"

#include <algorithm>

#include "kernels/argument.hpp"
#include "kernels/earning.hpp"
#include "kernels/grouping.hpp"
#include "kernels/proof.hpp"
#include "runtime/counters.hpp"

namespace accord::impl {
namespace {

struct ChosenKernel {
  Variant variant;
  Kernel* kernel = nullptr;
  bool special = false;
};

auto builder_of(const Variant& variant) {
  return [variant](Context& context, KernelSlot& slot) -> Kernel& {
    return slot.require([&] { return recipe_of(context.info(), variant); },
                        [&](Kernel& kernel) {
                          if (needs_proof(context.info(), variant.path)) prove(context, variant, kernel);
                        });
  };
}

ChosenKernel choose_special(Context& context, const Variant& general, const Workload& work) {
  const Variant own = special_variant(context.info(), general.path, work);
  if (own == general) return {};
  KernelSlot& slot = context.kernels().slot(own);
  if (Kernel* kernel = earned_kernel(context, slot, general.path, work, builder_of(own)))
    return {own, kernel, true};
  if (general.group_size == 0 || own.shape.m == 0 || slot.abandoned) return {};
  // A group that is too large or too small for the block runs at half the speed. So shapes of like size, none
  // of which may ever earn a kernel alone, earn the one for lists of that size together.
  Workload list = work;
  list.uniform = false;
  if (slot.ordered) list.count = 0;
  return choose_special(context, general, list);
}

/// Fitting it anew would show in the time of a small launch. A device's description lasts as long as the
/// process.
Variant remembered_general(const DeviceInfo& device, KernelPath path, ElementType type) {
  thread_local const DeviceInfo* last_device = nullptr;
  thread_local Variant last;
  if (last_device != &device || last.path != path || last.type != type) {
    last = general_variant(device, path, type);
    last_device = &device;
  }
  return last;
}

ChosenKernel choose_kernel(Context& context, KernelPath path, const Workload& work) {
  const Variant general = remembered_general(context.info(), path, work.type);
  KernelSlot& slot = context.kernels().slot(general);
  if (settings().specialize != Specialize::never && !slot.abandoned) {
    const ChosenKernel special = choose_special(context, general, work);
    if (special.kernel != nullptr) return special;
  }
  if (path == KernelPath::simple) return {general, &builder_of(general)(context, slot)};
  if (Kernel* kernel = try_build(context, slot, path_name(stand_in(path)), builder_of(general)))
    return {general, kernel};
  return choose_kernel(context, stand_in(path), work);
}

void count_products(const ChosenKernel& chosen, int products) {
  const KernelPath path = chosen.variant.path;
  count(path == KernelPath::tensor   ? Counter::tensor_products
        : path == KernelPath::cpu    ? Counter::cpu_products
        : path == KernelPath::matrix ? Counter::matrix_products
                                     : Counter::portable_products,
        products);
  if (path == KernelPath::simple) count(Counter::simple_products, products);
  if (chosen.special) count(Counter::specialized_products, products);
}

}  // namespace

void multiply(Stream& stream, Workload work, const Operands& operands, double alpha) {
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
  // DBM keeps the tasks of all threads in one allocation, where a checker that follows pages would see them
  // race.
  bool narrows = stack.buffer != a.buffer && stack.buffer != b.buffer && stack.buffer != c.buffer;
  std::optional<GroupedTasks> grouped;
  if (work.least_block > 0 && chosen.variant.path != KernelPath::cpu &&
      chosen.variant.path != KernelPath::simple) {
    if (std::optional<Argument> list = grouped.emplace(stream, stack, chosen.variant.path, work).list())
      stack = std::move(*list), work.scattered = narrows = false;
  }
  const Launch launch = plan_launch(device, chosen.variant, work, chosen.kernel->max_group_size());
  const Buffers buffers = {
      stack.buffer, a.buffer, b.buffer, c.buffer, {{stack.origin, a.origin, b.origin, c.origin}}};
  if (narrows)
    annotate<&accord_annotations::narrow_launch>(stack.buffer, stack.origin * sizeof(int), stack_bytes);
  stream.submit(
      {"a multiplication",
       {std::move(stack.storage), std::move(a.storage), std::move(b.storage), std::move(c.storage)}},
      [&](cl_command_queue queue, cl_event* event) {
        return enqueue_products(*chosen.kernel, queue, event, launch, work, buffers, alpha);
      });
  count_products(chosen, work.count);
}

}  // namespace accord::impl
