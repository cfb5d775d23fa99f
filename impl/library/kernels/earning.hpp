// Kernels that only make work faster are compiled once enough of that work has come, and beside it.
#pragma once

#include <algorithm>

#include "kernels/plan.hpp"
#include "runtime/background.hpp"
#include "runtime/context.hpp"
#include "runtime/messages.hpp"

namespace accord::impl {

// About thirty full stacks. A test that touches each of many shapes briefly never gets there.
inline constexpr double kProductsToEarn = 1e6;
inline constexpr double kOperationsToEarn = 2e10;

/// A build takes a core from the caller's threads for a quarter of a second. Tensor cores are through that
/// much work in a millisecond, and their general kernel is nearly as fast as the others.
inline constexpr double kPatienceOfTensorCores = 100;

/// Builds a kernel that the library can do without. A failure is said once, and never tried again.
template <class Build>
Kernel* try_build(Context& context, KernelSlot& slot, const char* stand_in, const Build& build) {
  if (slot.abandoned) return nullptr;
  try {
    return &build(context, slot);
  } catch (const std::exception& error) {
    if (!slot.abandoned.exchange(true))
      say(text("using the ", stand_in, " kernel instead, because ", error.what()));
    return nullptr;
  }
}

/// Null until the workload has earned the kernel and it has been compiled.
template <class Build>
Kernel* earned_kernel(Context& context, KernelSlot& slot, KernelPath path, const Workload& work,
                      const Build& build) {
  if (Kernel* kernel = slot.ready()) return kernel;
  if (settings().specialize == Specialize::automatic) {
    const double operations = 2.0 * work.shape.m * work.shape.n * work.shape.k;
    const double demand = slot.demand +=
        work.count * std::max(1 / kProductsToEarn, operations / kOperationsToEarn);
    if (demand < (path == KernelPath::tensor ? kPatienceOfTensorCores : 1)) return nullptr;
    if (!settings().plain) {
      if (slot.ordered.exchange(true)) return nullptr;
      run_in_background(
          [owner = context.shared_from_this(), &slot, build] { try_build(*owner, slot, "general", build); });
      return nullptr;
    }
  }
  return try_build(context, slot, "general", build);
}

}  // namespace accord::impl
