// Opaque handles that can be checked without reading through them.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "common/error.hpp"

namespace accord::impl {

/// A handle is a serial number that is never reused, so a stale one cannot come to name a new object.
template <class T>
class Handles {
 public:
  /// tag goes into the top byte, where it keeps kinds of handle apart from each other and from addresses.
  Handles(const char* kind, std::uintptr_t tag, cl_int code)
      : kind_(kind), code_(code), first_(tag << (8 * sizeof(void*) - 8)), next_(first_) {}

  void* add(T object) {
    const std::unique_lock lock(mutex_);
    objects_.emplace(next_, std::move(object));
    return reinterpret_cast<void*>(next_++);
  }

  T get(const void* handle) const {
    const std::shared_lock lock(mutex_);
    return locate(handle)->second;
  }

  T remove(const void* handle) {
    const std::unique_lock lock(mutex_);
    return std::move(objects_.extract(locate(handle)).mapped());
  }

 private:
  auto locate(const void* handle) const {
    const auto key = reinterpret_cast<std::uintptr_t>(handle);
    const auto found = objects_.find(key);
    if (found != objects_.end()) return found;
    if (key >= first_ && key < next_)
      throw Error(code_, text("the ", kind_, " ", handle, " has been destroyed"));
    throw Error(code_, text("the handle ", handle, " is no ", kind_, " of this library"));
  }

  const char* kind_;
  cl_int code_;
  std::uintptr_t first_;
  std::uintptr_t next_;
  mutable std::shared_mutex mutex_;
  std::unordered_map<std::uintptr_t, T> objects_;
};

}  // namespace accord::impl
