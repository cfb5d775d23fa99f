// The three trailing arguments of every clGet*Info call.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "opencl/object.hpp"

namespace accord::mock {

struct Answer {
  std::size_t capacity;
  void* target;
  std::size_t* size_out;

  void bytes(const void* data, std::size_t size) const {
    require(target == nullptr || capacity >= size, CL_INVALID_VALUE, "the space for the answer is too small");
    if (target != nullptr && size > 0) std::memcpy(target, data, size);
    if (size_out != nullptr) *size_out = size;
  }

  // The type is always spelled out, because its size is part of the answer.
  template <class T>
  void value(std::type_identity_t<T> answer) const {
    bytes(&answer, sizeof(T));  // NOLINT(bugprone-sizeof-expression): handles are pointers
  }

  template <class T>
  void list(const std::vector<T>& answer) const {
    bytes(answer.data(), answer.size() * sizeof(T));  // NOLINT(bugprone-sizeof-expression): as above
  }

  void text(const std::string& answer) const { bytes(answer.c_str(), answer.size() + 1); }
  void nothing() const { bytes(this, 0); }
  [[noreturn]] static void unknown() { throw Refusal{CL_INVALID_VALUE, "no such query"}; }
};

}  // namespace accord::mock
