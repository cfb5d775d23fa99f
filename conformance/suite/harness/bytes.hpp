// Test data, and a matcher that says how two runs of bytes differ.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <vector>

namespace accord::check {

using Byte = std::uint8_t;
using Bytes = std::vector<Byte>;

inline constexpr std::size_t KiB = 1024;
inline constexpr std::size_t MiB = KiB * KiB;
inline constexpr std::size_t GiB = KiB * MiB;

// The size of a buffer whose size does not matter.
inline constexpr std::size_t kSmall = 4 * KiB;

// A seeded generator that gives the same numbers with every C++ library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next();
  std::size_t below(std::size_t bound) { return next() % bound; }
  template <class Container>
  void shuffle(Container& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

// Bytes that never repeat and are never 0. Patterns with consecutive numbers differ in every byte.
Bytes pattern(std::uint64_t number, std::size_t size = kSmall);

Bytes slice(const Bytes& bytes, std::size_t offset, std::size_t size);
// `bytes`, with `patch` written at the offset.
Bytes patched(Bytes bytes, std::size_t offset, const Bytes& patch);

::testing::Matcher<const Bytes&> HasBytes(Bytes expected);

}  // namespace accord::check
