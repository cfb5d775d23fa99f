#include "harness/backend.hpp"

#include <fmt/format.h>

#include <thread>
#include <utility>

#include "harness/objects.hpp"
#include "harness/operations.hpp"

namespace accord::check {

std::unique_ptr<Backend> Backend::of(const Job& job) {
  return runtime_of(job.interface) == Interface::acc ? make_acc_backend(job) : make_offload_backend(job);
}

const char* Backend::name_of(Op op) const { return operation(op).spelling(interface_).function; }

Backend& Backend::through(Interface interface) {
  if (interface == interface_) return *this;
  if (!other_) other_ = is_acc() ? make_offload_backend(job_) : make_acc_backend(job_);
  return *other_;
}

const Api& Backend::api() {
  std::call_once(loaded_, [this] { api_.emplace(Api{testing::Library(job_.library)}); });
  return *api_;
}

void Backend::start_kernels() {
  if (!is_acc()) return;
  std::call_once(kernels_started_, [this] { in_team(only_on(0, [this] { api().libsmm_acc_init.must(); })); });
}

void Backend::activate(int device) {
  if (const int code = try_activate(device)) {
    throw CallFailed(fmt::format("{}({}) returned {}", name_of(Op::activate), device, code));
  }
}

void Backend::poll(void* event) {
  while (query(event) <= 0) std::this_thread::yield();
}

void* Backend::setup_stream() {
  const std::lock_guard lock(setup_mutex_);
  if (setup_stream_ == nullptr) setup_stream_ = create_stream();
  return setup_stream_;
}

void Backend::drop_setup_stream() {
  if (setup_stream_ != nullptr) destroy_stream(std::exchange(setup_stream_, nullptr));
}

void Backend::write(DeviceSpan to, const Bytes& contents) {
  const HostMemory source(*this, contents);
  upload(to.data, source.data(), contents.size(), setup_stream());
  sync_stream(setup_stream());
}

Bytes Backend::read(DeviceSpan from) {
  // Overwritten first, since recycled memory may still hold the very bytes that the check expects.
  const HostMemory target(*this, Bytes(from.size, 0xEE));
  download(target.data(), from.data, from.size, setup_stream());
  sync_stream(setup_stream());
  return target.bytes();
}

}  // namespace accord::check
