#include "checkers/free_watch.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <vector>

#include "checkers/modules.hpp"

namespace accord::mock {
namespace {

// Every free in the process comes here. So most are turned away by the bounds, and the rest take only a lock
// under which nothing else is taken.
struct FreeWatch {
  HostView host;
  FreeHandler handler;
  SpanSet ranges = {};
  std::unique_ptr<std::mutex> mutex = std::make_unique<std::mutex>();
  std::atomic<const std::byte*> lowest = nullptr, highest = nullptr;

  void update_bounds() {
    lowest = ranges.empty() ? nullptr : ranges.begin()->lower();
    highest = ranges.empty() ? nullptr : ranges.rbegin()->upper();
  }
};

FreeWatch* free_watch = nullptr;

bool must_stay(Span range, const char* function) {
  FreeWatch& watch = *free_watch;
  if (range.upper() <= watch.lowest || range.lower() >= watch.highest || watch.host.inside_mock())
    return false;
  if (const std::lock_guard lock(*watch.mutex); overlapping(watch.ranges, range).empty()) return false;
  bool stays = false;
  watch.host.run_locked([&] { stays = watch.handler(range, function); });
  return stays;
}

bool allocation_must_stay(void* pointer, const char* function) {
  return pointer != nullptr && pointer < free_watch->highest &&
         must_stay(span_of(pointer, malloc_usable_size(pointer)), function);
}

void watched_free(void* pointer) {
  if (!allocation_must_stay(pointer, "free")) std::free(pointer);
}

void* watched_realloc(void* pointer, std::size_t size) {
  if (!allocation_must_stay(pointer, "realloc")) return std::realloc(pointer, size);
  void* copy = std::malloc(size);
  return copy != nullptr ? std::memcpy(copy, pointer, std::min(size, malloc_usable_size(pointer))) : nullptr;
}

int watched_munmap(void* start, std::size_t size) {
  return must_stay(span_of(start, size), "munmap") ? 0 : munmap(start, size);
}

// A program's own allocator may leave malloc_usable_size to the C library, which knows nothing of its memory.
bool allocator_tells_sizes() {
  return segment_at(dlsym(RTLD_DEFAULT, "malloc_usable_size")).range ==
         segment_at(dlsym(RTLD_DEFAULT, "free")).range;
}

std::vector<Redirection> watched_functions() {
  std::vector<Redirection> functions = {{"munmap", reinterpret_cast<void*>(watched_munmap)}};
  if (allocator_tells_sizes()) {
    functions.push_back({"free", reinterpret_cast<void*>(watched_free)});
    functions.push_back({"realloc", reinterpret_cast<void*>(watched_realloc)});
  }
  return functions;
}

// The child's memory is a copy, and another thread may have held the lock.
void forget_watch_in_child() {
  [[maybe_unused]] const std::mutex* abandoned = free_watch->mutex.release();
  free_watch->lowest = free_watch->highest = nullptr;
  free_watch->mutex = std::make_unique<std::mutex>();
  free_watch->ranges.clear();
}

}  // namespace

void set_free_handler(const HostView& host, FreeHandler handler) {
  free_watch = new FreeWatch{host, std::move(handler)};
  pthread_atfork(nullptr, nullptr, forget_watch_in_child);
}

void watch_for_free(Span range) {
  static auto& redirector = *new ImportRedirector(watched_functions());
  redirector.apply();
  const std::lock_guard lock(*free_watch->mutex);
  free_watch->ranges.add(range);
  free_watch->update_bounds();
}

void stop_watching_for_free(Span range) {
  const std::lock_guard lock(*free_watch->mutex);
  free_watch->ranges.subtract(range);
  free_watch->update_bounds();
}

}  // namespace accord::mock
