// What the program has yet to release, counted for the place that made it.
#pragma once

#include <cstdint>

namespace accord::mock {

struct Tally;

// If the process ends while one of these lives, accord-mock reports a leak from the call that made it.
class PossibleLeak {
 public:
  // `noun` is a constant such as "buffer", and kinds are told apart by its address.
  PossibleLeak(const char* noun, std::uint64_t bytes);
  ~PossibleLeak();
  PossibleLeak(const PossibleLeak&) = delete;
  PossibleLeak& operator=(const PossibleLeak&) = delete;

 private:
  Tally& tally_;
  std::int64_t bytes_;
};

}  // namespace accord::mock
