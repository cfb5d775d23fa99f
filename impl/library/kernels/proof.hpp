// A kernel's trial, before its first use on hardware where it has not been tested.
#pragma once

#include "kernels/plan.hpp"
#include "runtime/context.hpp"

namespace accord::impl {

/// Throws unless the kernel gives the simple kernel's results on a few small stacks. It uses a queue and
/// memory of its own.
void prove(Context& context, const Variant& variant, Kernel& kernel);

}  // namespace accord::impl
