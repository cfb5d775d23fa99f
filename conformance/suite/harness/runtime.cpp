#include "harness/runtime.hpp"

#include <mutex>
#include <utility>

#include "harness/api.hpp"
#include "harness/check.hpp"

namespace accord::check {

void Runtime::activate(int device) {
  if (const int code = try_activate(device)) {
    throw CallFailed(fmt::format("{}({}) returned {}", names().activate, device, code));
  }
}

void Runtime::activate() { activate(job().device); }

void* Runtime::setup_stream() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (setup_stream_ == nullptr) setup_stream_ = create_stream();
  return setup_stream_;
}

void Runtime::drop_setup_stream() {
  if (setup_stream_ != nullptr) destroy_stream(std::exchange(setup_stream_, nullptr));
}

Runtime& runtime() {
  return runtime_of(job().interface) == Interface::acc ? acc_runtime() : offload_runtime();
}

}  // namespace accord::check
