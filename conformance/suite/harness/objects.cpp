#include "harness/objects.hpp"

#include <cstdlib>
#include <cstring>

#include "harness/check.hpp"

namespace accord::check {
namespace {

void* not_null(void* memory, const Backend& backend, Op op, std::size_t size) {
  if (memory != nullptr || size == 0) return memory;
  throw CallFailed(
      fmt::format("{} of {} bytes gave NULL and reported no failure", backend.name_of(op), size));
}

void* allocate_host(Backend& backend, std::size_t size, HostKind kind) {
  if (kind == HostKind::pinned)
    return not_null(backend.allocate_pinned(size), backend, Op::allocate_pinned, size);
  void* memory = std::calloc(size, 1);
  if (memory == nullptr) blocked(fmt::format("the host has no room for {} bytes", size));
  return memory;
}

void release_pinned(Backend& backend, void* memory) { backend.release_pinned(memory); }

void release_pageable(Backend& /*backend*/, void* memory) { std::free(memory); }

}  // namespace

void Owned::destroy() { handle_.get_deleter().release(backend(), handle_.release()); }

void Owned::Deleter::operator()(void* handle) const {
  // A check that ends early may have left work queued on this object.
  if (std::uncaught_exceptions() > 0) return;
  try {
    if (drain != nullptr) drain(*backend, handle);
    release(*backend, handle);
  } catch (const std::runtime_error&) {
  }
}

DeviceMemory::DeviceMemory(Backend& backend, std::size_t size)
    : Owned(backend, not_null(backend.allocate(size), backend, Op::allocate, size),
            [](Backend& owner, void* memory) { owner.release(memory); }),
      size_(size) {}

DeviceMemory::DeviceMemory(Backend& backend, const Bytes& contents) : DeviceMemory(backend, contents.size()) {
  assign(contents);
}

HostMemory::HostMemory(Backend& backend, std::size_t size, HostKind kind)
    : Owned(backend, allocate_host(backend, size, kind),
            kind == HostKind::pinned ? release_pinned : release_pageable),
      size_(size) {}

HostMemory::HostMemory(Backend& backend, const Bytes& contents, HostKind kind)
    : HostMemory(backend, contents.size(), kind) {
  assign(contents);
}

void HostMemory::assign(const Bytes& contents) const { std::copy(contents.begin(), contents.end(), data()); }

Event::Event(Backend& backend)
    : Owned(backend, backend.create_event(),
            [](Backend& owner, void* event) { owner.destroy_event(event); }) {}

Stream::Stream(Backend& backend, void* adopted)
    : Owned(
          backend, adopted, [](Backend& owner, void* stream) { owner.destroy_stream(stream); },
          [](Backend& owner, void* stream) { owner.sync_stream(stream); }) {}

Stream Stream::with(Backend& backend, const char* name, int priority) {
  void* handle = nullptr;
  backend.api().c_dbcsr_acc_stream_create.must(&handle, name, priority);
  return {backend, handle};
}

void expect_round_trip(const std::string& what, const Stream& stream, std::uint64_t pattern_number) {
  Backend& backend = stream.backend();
  const DeviceMemory first(backend);
  const DeviceMemory second(backend);
  const HostMemory source(backend, pattern(pattern_number));
  const HostMemory target(backend, pattern(pattern_number + 1));
  stream.upload(first, source);
  stream.copy(second, first);
  stream.download(target, second);
  stream.sync();
  EXPECT_THAT(target.bytes(), HasBytes(pattern(pattern_number))) << what << ", upload, copy and download";
}

}  // namespace accord::check
