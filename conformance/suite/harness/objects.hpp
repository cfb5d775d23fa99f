// Streams, events and memory that release themselves.
#pragma once

#include <array>
#include <memory>

#include "harness/backend.hpp"

namespace accord::check {

// A destructor ignores failures, so that a broken release fails its own check and not all the others.
class Owned {
 public:
  void* handle() const { return handle_.get(); }
  Backend& backend() const { return *handle_.get_deleter().backend; }
  // Releases it now, whatever is queued. Throws if the backend reports a failure.
  void destroy();
  // Leaves it to the end of the process.
  void abandon() { [[maybe_unused]] const void* leaked = handle_.release(); }

 protected:
  using Call = void (*)(Backend&, void*);
  Owned(Backend& backend, void* handle, Call release, Call drain = nullptr)
      : handle_(handle, {&backend, release, drain}) {}

 private:
  struct Deleter {
    Backend* backend;
    Call release;
    Call drain;
    void operator()(void* handle) const;
  };
  std::unique_ptr<void, Deleter> handle_;
};

class DeviceMemory : public Owned {
 public:
  explicit DeviceMemory(Backend& backend, std::size_t size = kSmall);
  DeviceMemory(Backend& backend, const Bytes& contents);

  Byte* data() const { return static_cast<Byte*>(handle()); }
  std::size_t size() const { return size_; }
  DeviceSpan part(std::size_t offset, std::size_t size) const { return {data() + offset, size}; }
  operator DeviceSpan() const { return {data(), size_}; }

  void assign(const Bytes& contents) const { backend().write(*this, contents); }
  Bytes bytes() const { return backend().read(*this); }

 private:
  std::size_t size_;
};

enum class HostKind { pinned, pageable };
inline constexpr std::array kHostKinds = {HostKind::pinned, HostKind::pageable};
inline const char* name_of(HostKind kind) { return kind == HostKind::pinned ? "pinned" : "pageable"; }

class HostMemory : public Owned {
 public:
  explicit HostMemory(Backend& backend, std::size_t size = kSmall, HostKind kind = HostKind::pinned);
  HostMemory(Backend& backend, const Bytes& contents, HostKind kind = HostKind::pinned);

  Byte* data() const { return static_cast<Byte*>(handle()); }
  std::size_t size() const { return size_; }
  HostSpan part(std::size_t offset, std::size_t size) const { return {data() + offset, size}; }
  operator HostSpan() const { return {data(), size_}; }

  void assign(const Bytes& contents) const;
  Bytes bytes() const { return {data(), data() + size_}; }

 private:
  std::size_t size_;
};

class Event : public Owned {
 public:
  explicit Event(Backend& backend);

  void sync() const { backend().sync_event(handle()); }
  bool done() const { return backend().query(handle()) > 0; }
  void poll() const { backend().poll(handle()); }
};

// A copy moves as many bytes as its source has. The destructor waits for the stream.
class Stream : public Owned {
 public:
  explicit Stream(Backend& backend) : Stream(backend, backend.create_stream()) {}
  // For ACC alone.
  static Stream with(Backend& backend, const char* name, int priority);

  void upload(DeviceSpan to, HostSpan from) const {
    backend().upload(to.data, from.data, from.size, handle());
  }
  void download(HostSpan to, DeviceSpan from) const {
    backend().download(to.data, from.data, from.size, handle());
  }
  void copy(DeviceSpan to, DeviceSpan from) const { backend().copy(to.data, from.data, from.size, handle()); }
  void zero(DeviceSpan range) const { backend().zero(range.data, 0, range.size, handle()); }
  void record(const Event& event) const { backend().record(event.handle(), handle()); }
  void wait(const Event& event) const { backend().wait(handle(), event.handle()); }
  void sync() const { backend().sync_stream(handle()); }

 private:
  Stream(Backend& backend, void* adopted);
};

template <class Object, class... Arguments>
std::vector<Object> several(Backend& backend, std::size_t count, const Arguments&... arguments) {
  std::vector<Object> objects;
  objects.reserve(count);
  while (objects.size() < count) objects.emplace_back(backend, arguments...);
  return objects;
}

// Frees the only allocation in the list, and fills the list with new ones of its size. They are several,
// since an allocator need not hand out the one that was freed last.
template <class Memory>
void replace_by_successors(std::vector<Memory>& allocations) {
  Memory& freed = allocations.front();
  freed.destroy();
  allocations = several<Memory>(freed.backend(), 4, freed.size());
}

// Fails, naming `what`, unless data survives an upload, a device copy and a download.
void expect_round_trip(const std::string& what, const Stream& stream, std::uint64_t pattern_number = 1);

}  // namespace accord::check
