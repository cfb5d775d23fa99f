// Random choices as pure functions of the seed and of what they are about, so that none depends on how
// many were made before it.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace accord::mock {

enum class Purpose : std::uint64_t { jitter = 1, queue_chance, moment, order, poll, fault, bit };

// Chains the finaliser of SplitMix64.
constexpr std::uint64_t draw(std::uint64_t seed, Purpose purpose, std::uint64_t a, std::uint64_t b = 0,
                             std::uint64_t c = 0) {
  std::uint64_t x = 0;
  for (const std::uint64_t word : {seed, static_cast<std::uint64_t>(purpose), a, b, c}) {
    x += word + 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    x ^= x >> 31;
  }
  return x;
}

// In [0, 1).
constexpr double fraction(std::uint64_t drawn) { return static_cast<double>(drawn >> 11) * 0x1p-53; }

}  // namespace accord::mock
