#include "harness/bytes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace accord::check {
namespace {

class BytesMatcher {
 public:
  using is_gtest_matcher = void;

  explicit BytesMatcher(Bytes expected) : expected_(std::move(expected)) {}

  bool MatchAndExplain(const Bytes& actual, std::ostream* explanation) const {
    const std::optional<std::string> found = difference(actual, expected_);
    if (found && explanation != nullptr) *explanation << *found;
    return !found;
  }
  void DescribeTo(std::ostream* out) const { *out << "has the expected bytes"; }
  void DescribeNegationTo(std::ostream* out) const { *out << "has other bytes"; }

 private:
  Bytes expected_;
};

}  // namespace

// SplitMix64.
std::uint64_t Random::next() {
  std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

Bytes pattern(std::uint64_t number, std::size_t size) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  const std::uint64_t mark = kEachByte * (number % 2 == 0 ? 0x01 : 0x81);
  Random random(Random(number).next());
  Bytes bytes(size + sizeof mark);
  for (std::size_t i = 0; i < size; i += sizeof mark) {
    const std::uint64_t word = (random.next() & (kEachByte * 0x7E)) | mark;
    std::memcpy(&bytes[i], &word, sizeof word);
  }
  bytes.resize(size);
  return bytes;
}

Bytes slice(const Bytes& bytes, std::size_t offset, std::size_t size) {
  return {bytes.begin() + offset, bytes.begin() + offset + size};
}

Bytes patched(Bytes bytes, std::size_t offset, const Bytes& patch) {
  std::copy(patch.begin(), patch.end(), bytes.begin() + offset);
  return bytes;
}

std::optional<std::string> difference(const Bytes& actual, const Bytes& expected) {
  if (actual == expected) return std::nullopt;
  if (actual.size() != expected.size())
    return fmt::format("{} bytes, expected {}", actual.size(), expected.size());
  const std::size_t first =
      std::mismatch(actual.begin(), actual.end(), expected.begin()).first - actual.begin();
  std::size_t count = 0;
  for (std::size_t i = first; i < actual.size(); ++i) count += actual[i] != expected[i] ? 1 : 0;
  return fmt::format("byte {} is 0x{:02X}, expected 0x{:02X} ({} of {} differ)", first, actual[first],
                     expected[first], count, actual.size());
}

::testing::Matcher<const Bytes&> HasBytes(Bytes expected) { return BytesMatcher(std::move(expected)); }

}  // namespace accord::check
