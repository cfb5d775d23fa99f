#include "exact/engine/warp.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace accord::mock::exact {

void combine_lanes(WarpOperation operation, std::span<LaneOperands> warp, std::uint64_t present) {
  std::array<LaneOperands, 64> given;
  std::copy(warp.begin(), warp.end(), given.begin());
  const auto takes_part = [present](std::uint64_t lane) { return lane < 64 && (present >> lane & 1) != 0; };
  std::uint64_t votes = 0;
  for (unsigned lane = 0; lane < warp.size(); ++lane) {
    if (takes_part(lane) && given[lane].values[0] != 0) votes |= std::uint64_t{1} << lane;
  }
  for (unsigned lane = 0; lane < warp.size(); ++lane) {
    if (!takes_part(lane)) continue;
    auto& [values, taints] = warp[lane];
    if (operation == WarpOperation::ballot) {
      values[0] = votes;
      taints[0] |= kComputed;
    } else if (operation == WarpOperation::shuffle && takes_part(values[1])) {
      taints[0] = given[values[1]].taints[0];
      values[0] = given[values[1]].values[0];
    }
    // Lane 4 r + k has A(r, k), lane 4 c + k has B(k, c), and lane 4 r + c / 2 has C(r, c).
    for (unsigned i = 0; i < 2 && operation == WarpOperation::multiply; ++i) {
      auto sum = std::bit_cast<double>(values[i]);
      for (unsigned k = 0; k < 4; ++k) {
        const LaneOperands &a = given[lane / 4 * 4 + k], &b = given[(lane % 4 * 2 + i) * 4 + k];
        sum = std::fma(std::bit_cast<double>(a.values[2]), std::bit_cast<double>(b.values[3]), sum);
        taints[i] = std::max({taints[i], a.taints[2], b.taints[3]}) | kComputed;
      }
      values[i] = std::bit_cast<std::uint64_t>(sum);
    }
  }
}

}  // namespace accord::mock::exact
