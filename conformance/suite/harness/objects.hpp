// Streams, events and memory that release themselves, on the job's runtime.
#pragma once

#include <memory>

#include "harness/bytes.hpp"
#include "harness/runtime.hpp"

namespace accord::check {

// A destructor ignores failures, so that a broken release fails its own check and not all the others.
class Owned {
 public:
  void* handle() const { return handle_.get(); }
  // Releases it now, whatever is queued. Throws if the backend reports a failure.
  void destroy();
  // Leaves it to the end of the process.
  void abandon() { [[maybe_unused]] const void* leaked = handle_.release(); }

 protected:
  using Release = void (*)(void*);
  Owned(void* handle, Release release, Release drain = nullptr) : handle_(handle, {release, drain}) {}

 private:
  struct Deleter {
    Release release;
    Release drain;
    void operator()(void* handle) const;
  };
  std::unique_ptr<void, Deleter> handle_;
};

struct DeviceSpan {
  Byte* data;
  std::size_t size;
};

struct HostSpan {
  Byte* data;
  std::size_t size;
};

class DeviceMemory : public Owned {
 public:
  explicit DeviceMemory(std::size_t size = kSmall);
  explicit DeviceMemory(const Bytes& contents);

  Byte* data() const { return static_cast<Byte*>(handle()); }
  std::size_t size() const { return size_; }
  DeviceSpan part(std::size_t offset, std::size_t size) const { return {data() + offset, size}; }
  operator DeviceSpan() const { return {data(), size_}; }

 private:
  std::size_t size_;
};

enum class HostKind { pinned, pageable };
inline constexpr std::array kHostKinds = {HostKind::pinned, HostKind::pageable};
inline const char* name_of(HostKind kind) { return kind == HostKind::pinned ? "pinned" : "pageable"; }

class HostMemory : public Owned {
 public:
  explicit HostMemory(std::size_t size = kSmall, HostKind kind = HostKind::pinned);
  explicit HostMemory(const Bytes& contents, HostKind kind = HostKind::pinned);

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
  Event();

  void sync() const { runtime().sync_event(handle()); }
  bool done() const { return runtime().query(handle()) > 0; }
  // Waits by queries alone.
  void poll() const;
};

// A copy moves as many bytes as its source has. The destructor waits for the stream.
class Stream : public Owned {
 public:
  Stream() : Stream(runtime().create_stream()) {}
  explicit Stream(void* adopted);

  void upload(DeviceSpan to, HostSpan from) const {
    runtime().upload(to.data, from.data, from.size, handle());
  }
  void download(HostSpan to, DeviceSpan from) const {
    runtime().download(to.data, from.data, from.size, handle());
  }
  void copy(DeviceSpan to, DeviceSpan from) const { runtime().copy(to.data, from.data, from.size, handle()); }
  void zero(DeviceSpan range) const { runtime().zero(range.data, 0, range.size, handle()); }
  void record(const Event& event) const { runtime().record(event.handle(), handle()); }
  void wait(const Event& event) const { runtime().wait(handle(), event.handle()); }
  void sync() const { runtime().sync_stream(handle()); }
};

// Set-up and read-back by the plainest route: pinned memory, one stream, and a wait for it.
void write(DeviceSpan to, const Bytes& contents);
Bytes read(DeviceSpan from);

// Frees the only block in the list, and fills the list with new ones of its size. They are several, since an
// allocator need not hand out the block that was freed last.
template <class Memory>
void replace_by_successors(std::vector<Memory>& blocks) {
  const std::size_t size = blocks.front().size();
  blocks.front().destroy();
  blocks.clear();
  while (blocks.size() < 4) blocks.emplace_back(size);
}

// Fails, naming `what`, unless data survives an upload, a device copy and a download.
void expect_round_trip(const std::string& what, const Stream& stream, std::uint64_t pattern_number = 1);

}  // namespace accord::check
