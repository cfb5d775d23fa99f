#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <numeric>
#include <random>

#include "rig.hpp"

namespace accord::paged::rig {

using Words = Vector<cl_uint>;
using Cause = Error::Cause;
using testing::HasSubstr;

constexpr std::size_t kPageBytes = 4096, kPage = kPageBytes / sizeof(cl_uint);

inline Config tiers(std::size_t device, std::size_t host, std::size_t file = 0) {
  return {kPageBytes, device * kPageBytes, host * kPageBytes, file * kPageBytes, testing::TempDir()};
}

inline Range pages(std::size_t first, std::size_t count = 1) { return {first * kPage, count * kPage}; }

/// The message of the error, if it has that cause.
inline std::string refusal(Cause cause, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.cause == cause ? error.what() : "another cause";
  }
  return "accepted";
}

/// Sets each element to its index, and returns the same.
inline std::vector<cl_uint> number(Words& vector) {
  std::vector<cl_uint> expected(vector.size());
  std::iota(expected.begin(), expected.end(), 0);
  for (std::size_t at = 0; at < vector.size(); at += kPage) {
    const auto view = vector.overwrite({at, std::min(kPage, vector.size() - at)});
    std::copy_n(&expected[at], view.size(), view.piece(0).data());
  }
  return expected;
}

inline std::vector<cl_uint> content(const Words& vector) {
  std::vector<cl_uint> all;
  for (std::size_t at = 0; at < vector.size(); at += kPage) {
    const auto view = vector.read({at, std::min(kPage, vector.size() - at)});
    all.insert(all.end(), view.piece(0).begin(), view.piece(0).end());
  }
  return all;
}

struct Device : testing::Test {
  ~Device() override { offloadDeviceSynchronize(); }
  Kernels kernels;
  Stream stream, other;
};

}  // namespace accord::paged::rig
