// Scenarios of order that hold for every kernel: a launch, a transposition or the norms.
#pragma once

#include <functional>

#include "kernels/launch.hpp"

namespace accord::check {

struct KernelUnderTest {
  std::string name;
  const DeviceArray& input;
  const DeviceArray& output;
  // The output after one call of `queue`, which should take as long as a few dozen calls of the backend.
  Bytes expected;
  std::function<void(const Stream&)> queue;
};

// An upload of the input, the kernel, and a download of the output, all on one held stream.
void expect_kernel_between_copies(const KernelUnderTest& kernel);
// The kernel straight behind a stream wait, and each kind of wait straight behind the kernel.
void expect_waits_cover_kernel(const KernelUnderTest& kernel);

}  // namespace accord::check
