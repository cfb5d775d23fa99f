// Test data, and a matcher that says how two runs of bytes differ.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/sizes.hpp"

namespace accord::check {

using Byte = std::uint8_t;
using Bytes = std::vector<Byte>;

// A seeded generator that gives the same numbers with every C++ library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next();
  std::size_t below(std::size_t bound) { return next() % bound; }
  int between(int least, int most) { return least + static_cast<int>(below(most - least + 1)); }
  bool chance(int percent) { return between(0, 99) < percent; }
  template <class Item>
  Item among(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }
  template <class Container>
  typename Container::value_type among(const Container& items) {
    return items[below(items.size())];
  }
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

// Where they first differ, and in how many bytes.
std::optional<std::string> difference(const Bytes& actual, const Bytes& expected);

::testing::Matcher<const Bytes&> HasBytes(Bytes expected);

}  // namespace accord::check
