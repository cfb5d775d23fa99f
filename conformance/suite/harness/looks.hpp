// How an ordering check looks for an overtaking: with or without a wait, whichever has lately given more
// pairs that count.
#pragma once

#include <array>

#include "harness/trial.hpp"

namespace accord::check {

class Looks {
 public:
  Trial::Look best() const;
  void score(int points);
  bool change_if_behind();

  double seconds_of_head_start() const { return seconds_of_head_start_; }
  void lengthen_head_start();

 private:
  bool awaited_ = false;
  std::array<int, 2> scores_{};
  double seconds_of_head_start_ = 0.001;
};

}  // namespace accord::check
