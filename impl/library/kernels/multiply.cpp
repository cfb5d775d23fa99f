#include "kernels/multiply.hpp"

#include <algorithm>

#include "kernels/argument.hpp"
#include "kernels/proof.hpp"
#include "runtime/background.hpp"
#include "runtime/counters.hpp"
#include "runtime/messages.hpp"

namespace accord::impl {
namespace {

// A kernel of its own is compiled once a workload has come to this many products or operations: about
// thirty full stacks. A test that touches each of many shapes briefly never gets there.
constexpr double kProductsToSpecialize = 1e6;
constexpr double kOperationsToSpecialize = 2e10;

struct ChosenKernel {
  Variant variant;
  Kernel* kernel = nullptr;
  bool special = false;
};

Kernel& build(Context& context, KernelSlot& slot, const Variant& variant) {
  return slot.require([&] { return recipe_of(context.info(), variant); },
                      [&](Kernel& kernel) {
                        if (needs_proof(context.info(), variant.path)) prove(context, variant, kernel);
                      });
}

/// Builds a kernel that another can stand in for. A failure is said once, and never tried again.
Kernel* try_build(Context& context, KernelSlot& slot, const Variant& variant, const char* stand_in) {
  if (slot.abandoned) return nullptr;
  try {
    return &build(context, slot, variant);
  } catch (const std::exception& error) {
    if (!slot.abandoned.exchange(true))
      say(text("using the ", stand_in, " kernel instead, because ", error.what()));
    return nullptr;
  }
}

/// Null until the workload has earned the kernel and it has been compiled.
Kernel* special_kernel(Context& context, KernelSlot& slot, const Variant& variant, const Workload& work) {
  if (Kernel* kernel = slot.ready()) return kernel;
  if (settings().specialize == Specialize::automatic) {
    const double operations = 2.0 * work.shape.m * work.shape.n * work.shape.k;
    const double demand = slot.demand +=
        work.count * std::max(1 / kProductsToSpecialize, operations / kOperationsToSpecialize);
    if (demand < 1) return nullptr;
    if (!settings().plain) {
      if (slot.ordered.exchange(true)) return nullptr;
      run_in_background([owner = context.shared_from_this(), &slot, variant] {
        try_build(*owner, slot, variant, "general");
      });
      return nullptr;
    }
  }
  return try_build(context, slot, variant, "general");
}

ChosenKernel choose_special(Context& context, const Variant& general, const Workload& work) {
  const Variant own = special_variant(context.info(), general.path, work);
  if (own == general) return {};
  KernelSlot& slot = context.kernels().slot(own);
  if (Kernel* kernel = special_kernel(context, slot, own, work)) return {own, kernel, true};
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
  if (path == KernelPath::simple) return {general, &build(context, slot, general)};
  if (Kernel* kernel = try_build(context, slot, general, path_name(stand_in(path)))) return {general, kernel};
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
  const Buffers buffers = {
      stack.buffer, a.buffer, b.buffer, c.buffer, {{stack.origin, a.origin, b.origin, c.origin}}};
  // DBM keeps the tasks of all threads in one allocation, where a checker that follows pages would see them
  // race.
  if (stack.buffer != a.buffer && stack.buffer != b.buffer && stack.buffer != c.buffer) {
    annotate<&accord_annotations::narrow_launch>(stack.buffer, stack.origin * sizeof(int), stack_bytes);
  }
  stream.submit(
      {"a multiplication",
       {std::move(stack.storage), std::move(a.storage), std::move(b.storage), std::move(c.storage)}},
      [&](cl_command_queue queue, cl_event* event) {
        return enqueue_products(*chosen.kernel, queue, event, launch, work, buffers, alpha);
      });
  count_products(chosen, work.count);
}

}  // namespace accord::impl
