// A failure that its own call could not report.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "common/error.hpp"

namespace accord::impl {

/// Each device has one, for the next wait on any of its streams.
class DeferredFailure {
 public:
  void store(const Error& error) {
    const std::lock_guard lock(mutex_);
    if (!error_) error_ = error;
    stored_ = true;
  }

  void throw_if_stored() {
    if (!stored_) return;
    const std::lock_guard lock(mutex_);
    stored_ = false;
    if (const std::optional<Error> error = std::exchange(error_, std::nullopt)) throw Error(*error);
  }

 private:
  std::atomic<bool> stored_ = false;  ///< Spares every wait a lock that all streams share.
  std::mutex mutex_;
  std::optional<Error> error_;
};

}  // namespace accord::impl
