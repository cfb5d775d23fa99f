#include "harness/objects.hpp"

#include <cstdlib>
#include <cstring>
#include <thread>

#include "harness/api.hpp"
#include "harness/check.hpp"

namespace accord::check {
namespace {

void* not_null(void* memory, const char* function, std::size_t size) {
  if (memory != nullptr || size == 0) return memory;
  throw CallFailed(fmt::format("{} of {} bytes gave NULL and reported no failure", function, size));
}

void* allocate_host(std::size_t size, HostKind kind) {
  if (kind == HostKind::pinned)
    return not_null(runtime().allocate_pinned(size), runtime().names().allocate_pinned, size);
  void* memory = std::calloc(size, 1);
  if (memory == nullptr) blocked(fmt::format("the host has no room for {} bytes", size));
  return memory;
}

void release_pinned(void* memory) { runtime().release_pinned(memory); }

void release_pageable(void* memory) { std::free(memory); }

}  // namespace

void Owned::destroy() { handle_.get_deleter().release(handle_.release()); }

void Owned::Deleter::operator()(void* handle) const {
  // A check that ends early may have left work queued on this object.
  if (std::uncaught_exceptions() > 0) return;
  try {
    if (drain != nullptr) drain(handle);
    release(handle);
  } catch (const std::runtime_error&) {
  }
}

DeviceMemory::DeviceMemory(std::size_t size)
    : Owned(not_null(runtime().allocate(size), runtime().names().allocate, size),
            [](void* memory) { runtime().release(memory); }),
      size_(size) {}

DeviceMemory::DeviceMemory(const Bytes& contents) : DeviceMemory(contents.size()) { write(*this, contents); }

HostMemory::HostMemory(std::size_t size, HostKind kind)
    : Owned(allocate_host(size, kind), kind == HostKind::pinned ? release_pinned : release_pageable),
      size_(size) {}

HostMemory::HostMemory(const Bytes& contents, HostKind kind) : HostMemory(contents.size(), kind) {
  assign(contents);
}

void HostMemory::assign(const Bytes& contents) const {
  std::memcpy(data(), contents.data(), contents.size());
}

Event::Event() : Owned(runtime().create_event(), [](void* event) { runtime().destroy_event(event); }) {}

void Event::poll() const {
  while (!done()) std::this_thread::yield();
}

Stream::Stream(void* adopted)
    : Owned(
          adopted, [](void* stream) { runtime().destroy_stream(stream); },
          [](void* stream) { runtime().sync_stream(stream); }) {}

void write(DeviceSpan to, const Bytes& contents) {
  const HostMemory source(contents);
  runtime().upload(to.data, source.data(), contents.size(), runtime().setup_stream());
  runtime().sync_stream(runtime().setup_stream());
}

Bytes read(DeviceSpan from) {
  // Overwritten first, since recycled memory may still hold the very bytes that the check expects.
  const HostMemory target(Bytes(from.size, 0xEE));
  runtime().download(target.data(), from.data, from.size, runtime().setup_stream());
  runtime().sync_stream(runtime().setup_stream());
  return target.bytes();
}

void expect_round_trip(const std::string& what, const Stream& stream, std::uint64_t pattern_number) {
  const DeviceMemory first;
  const DeviceMemory second;
  const HostMemory source(pattern(pattern_number));
  const HostMemory target(pattern(pattern_number + 1));
  stream.upload(first, source);
  stream.copy(second, first);
  stream.download(target, second);
  stream.sync();
  expect(what + ", upload, copy and download", target.bytes(), HasBytes(pattern(pattern_number)));
}

}  // namespace accord::check
