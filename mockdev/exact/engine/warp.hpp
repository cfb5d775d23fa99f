// What the lanes of a warp compute together.
#pragma once

#include <array>
#include <span>

#include "exact/abi.hpp"

namespace accord::mock::exact {

// As a module exports them.
struct LaneOperands {
  std::array<std::uint64_t, kOperandCount> values, taints;
};

// `warp` has an element for each lane, and `present` says which of them take part.
void combine_lanes(WarpOperation operation, std::span<LaneOperands> warp, std::uint64_t present);

}  // namespace accord::mock::exact
