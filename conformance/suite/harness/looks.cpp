#include "harness/looks.hpp"

#include <algorithm>

namespace accord::check {
namespace {

constexpr int kHighestScore = 7;
// On a busy host, a device's thread may wait some time slices for a core.
constexpr double kLongestHeadStartSeconds = 0.016;

}  // namespace

Trial::Look Looks::best() const {
  return awaited_ ? Trial::Look::awaited_overtaking : Trial::Look::overtaking;
}

void Looks::score(int points) {
  int& own = scores_[awaited_ ? 1 : 0];
  own = std::clamp(own + points, -kHighestScore, kHighestScore);
}

bool Looks::change_if_behind() {
  // With both at the floor, neither could fall behind again.
  if (scores_ == std::array{-kHighestScore, -kHighestScore}) {
    scores_ = {};
  } else if (scores_[awaited_ ? 1 : 0] >= scores_[awaited_ ? 0 : 1]) {
    return false;
  }
  awaited_ = !awaited_;
  return true;
}

void Looks::lengthen_head_start() {
  seconds_of_head_start_ = std::min(2 * seconds_of_head_start_, kLongestHeadStartSeconds);
}

}  // namespace accord::check
