// Copies that are too long, or lie too tightly, for a sweep.
#pragma once

#include "harness/operations.hpp"

namespace accord::check {

// One that is longer than a driver's largest piece. Its ends are unaligned. Only marks along it and behind it
// are compared.
void expect_long_copy_exact(Backend& backend, Op op);

// Its ordinary host memory touches pages that cannot be used, and as a source it is read-only.
void expect_copy_stays_in_mapping(Backend& backend, Op op);

}  // namespace accord::check
