// All that the C interfaces need of a device. Any thread may call anything. Like a driver, it trusts its
// arguments: a bad pointer crashes later, on the stream's thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace starter {

struct Queue;

// The work that a stream had been given at some moment. An empty one has been reached.
struct Point {
  std::shared_ptr<Queue> queue;
  std::uint64_t submitted = 0;

  bool reached() const;
  void wait() const;
};

// Runs its work in order. Work that is still queued when it is destroyed completes.
class Stream {
 public:
  Stream();
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // NULL stands for a default stream.
  static Stream& from(void* handle);

  void submit(std::function<void()> work);
  Point end() const;
  void wait_for(const Point& point);

  void copy(void* to, const void* from, std::size_t size);
  void fill(void* to, int value, std::size_t size);
  // A copy with host memory at one end. Unless that is pinned, it has finished on return.
  void transfer(void* to, const void* from, std::size_t size, const void* host);

 private:
  std::shared_ptr<Queue> queue_;
};

class Event {
 public:
  static Event& from(void* handle) { return *static_cast<Event*>(handle); }

  void record(const Stream& stream);
  // A copy, so that a wait keeps the record that it saw.
  Point point() const;

 private:
  Point point_;
};

void synchronize_device();

enum class Memory { device, pinned };
inline constexpr std::size_t kCapacity = std::size_t{2} << 30;  // of each kind

// Gives NULL if there is no room.
void* allocate(Memory kind, std::size_t size);
// Waits for all work first, since any of it may use the memory.
void release(Memory kind, void* memory);
std::size_t free_device_bytes();

// Stores a code for this thread's offloadGetLastError, and returns it.
int store_error(int code);
int take_error();

enum Error : int { kOutOfMemory = -2, kNoSuchDevice = -3 };

}  // namespace starter
