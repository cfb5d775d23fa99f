#include "device.hpp"

#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

namespace starter {

struct Queue {
  std::deque<std::function<void()>> work;
  std::uint64_t submitted = 0;
  std::uint64_t finished = 0;
  bool has_thread = false;
  bool closed = false;
  std::condition_variable got_work;
  std::condition_variable made_progress;
};

namespace {

struct Heap {
  std::map<const std::byte*, std::size_t> sizes;
  std::size_t used = 0;
};

// One lock guards this, every queue and every event. No work runs under it.
struct Device {
  std::mutex mutex;
  std::set<std::shared_ptr<Queue>> busy;
  std::map<Memory, Heap> heaps;
};

// Never destroyed, since streams may still be running when the process exits.
Device& device() {
  static auto* const instance = new Device;
  return *instance;
}

thread_local int last_error = 0;

void serve(const std::shared_ptr<Queue>& queue) {
  std::unique_lock lock(device().mutex);
  for (;;) {
    queue->got_work.wait(lock, [&] { return queue->closed || !queue->work.empty(); });
    if (queue->work.empty()) return;
    const std::function<void()> work = std::move(queue->work.front());
    queue->work.pop_front();
    lock.unlock();
    work();
    lock.lock();
    if (++queue->finished == queue->submitted) device().busy.erase(queue);
    queue->made_progress.notify_all();
  }
}

bool is_pinned(const void* address) {
  const std::lock_guard lock(device().mutex);
  const auto* const byte = static_cast<const std::byte*>(address);
  const auto& sizes = device().heaps[Memory::pinned].sizes;
  const auto after = sizes.upper_bound(byte);
  return after != sizes.begin() && byte < std::prev(after)->first + std::prev(after)->second;
}

}  // namespace

bool Point::reached() const {
  const std::lock_guard lock(device().mutex);
  return !queue || queue->finished >= submitted;
}

void Point::wait() const {
  std::unique_lock lock(device().mutex);
  if (queue) queue->made_progress.wait(lock, [this] { return queue->finished >= submitted; });
}

Stream::Stream() : queue_(std::make_shared<Queue>()) {}

Stream::~Stream() {
  const std::lock_guard lock(device().mutex);
  queue_->closed = true;
  queue_->got_work.notify_one();
}

Stream& Stream::from(void* handle) {
  static auto* const default_stream = new Stream;
  return handle != nullptr ? *static_cast<Stream*>(handle) : *default_stream;
}

void Stream::submit(std::function<void()> work) {
  const std::lock_guard lock(device().mutex);
  if (!std::exchange(queue_->has_thread, true)) std::thread(serve, queue_).detach();
  queue_->work.push_back(std::move(work));
  ++queue_->submitted;
  device().busy.insert(queue_);
  queue_->got_work.notify_one();
}

Point Stream::end() const {
  const std::lock_guard lock(device().mutex);
  return {queue_, queue_->submitted};
}

void Stream::wait_for(const Point& point) {
  if (!point.reached()) submit([point] { point.wait(); });
}

void Stream::copy(void* to, const void* from, std::size_t size) {
  if (size > 0) submit([=] { std::memcpy(to, from, size); });
}

void Stream::fill(void* to, int value, std::size_t size) {
  if (size > 0) submit([=] { std::memset(to, value, size); });
}

void Stream::transfer(void* to, const void* from, std::size_t size, const void* host) {
  copy(to, from, size);
  if (size > 0 && !is_pinned(host)) end().wait();
}

void Event::record(const Stream& stream) {
  Point end = stream.end();
  const std::lock_guard lock(device().mutex);
  point_ = std::move(end);
}

Point Event::point() const {
  const std::lock_guard lock(device().mutex);
  return point_;
}

void synchronize_device() {
  std::vector<Point> ends;
  {
    const std::lock_guard lock(device().mutex);
    for (const std::shared_ptr<Queue>& queue : device().busy) ends.push_back({queue, queue->submitted});
  }
  for (const Point& end : ends) end.wait();
}

void* allocate(Memory kind, std::size_t size) {
  const std::lock_guard lock(device().mutex);
  Heap& heap = device().heaps[kind];
  void* memory = size <= kCapacity - heap.used ? std::malloc(size + 1) : nullptr;
  if (memory == nullptr) return nullptr;
  heap.sizes[static_cast<std::byte*>(memory)] = size;
  heap.used += size;
  return memory;
}

void release(Memory kind, void* memory) {
  if (memory == nullptr) return;
  synchronize_device();
  const std::lock_guard lock(device().mutex);
  Heap& heap = device().heaps[kind];
  heap.used -= heap.sizes.extract(static_cast<std::byte*>(memory)).mapped();
  std::free(memory);
}

std::size_t free_device_bytes() {
  const std::lock_guard lock(device().mutex);
  return kCapacity - device().heaps[Memory::device].used;
}

int store_error(int code) { return last_error = code; }

int take_error() { return std::exchange(last_error, 0); }

}  // namespace starter
