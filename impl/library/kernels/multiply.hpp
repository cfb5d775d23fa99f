// Stacks of small matrix products on a stream.
#pragma once

#include "kernels/plan.hpp"
#include "runtime/stream.hpp"

namespace accord::impl {

/// Device pointers.
struct Operands {
  const void* stack;
  const void* a;
  const void* b;
  void* c;
};

/// Adds alpha * A * B to C for each entry. If it throws, nothing that changes C has been queued.
void multiply(Stream& stream, Workload work, const Operands& operands, double alpha);

}  // namespace accord::impl
