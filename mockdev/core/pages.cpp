#include "core/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <new>
#include <vector>

namespace accord::mock {
namespace {

constexpr std::size_t kMappedFrom = 1 << 20;
constexpr std::size_t kSparseFrom = 32 << 20;
// A multiple of every page size in use.
constexpr std::size_t kGranule = 64 << 10;

constexpr std::size_t rounded_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

// Replaces whole granules with copy-on-write views of a pattern.
bool map_pattern(std::byte* start, std::size_t size, std::span<const std::byte> pattern) {
  constexpr int kAccess = PROT_READ | PROT_WRITE;
  constexpr int kFlags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE;
  if (std::all_of(pattern.begin(), pattern.end(), [](std::byte b) { return b == std::byte{0}; })) {
    return mmap(start, size, kAccess, kFlags | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
  }
  // A process may have 65,530 mappings, so the template grows with the range.
  const std::size_t piece = std::clamp(rounded_up(size / 64, kGranule), 4 * kGranule, std::size_t{16} << 20);
  std::vector<std::byte> granule(kGranule);
  fill_bytes(granule.data(), kGranule, pattern);
  const int file = memfd_create("accord-mock", MFD_CLOEXEC);
  bool good = file >= 0;
  for (std::size_t done = 0; good && done < piece; done += kGranule) {
    good = write(file, granule.data(), kGranule) == static_cast<ssize_t>(kGranule);
  }
  for (std::size_t done = 0; good && done < size; done += piece) {
    good = mmap(start + done, std::min(piece, size - done), kAccess, kFlags, file, 0) != MAP_FAILED;
  }
  if (file >= 0) close(file);
  return good;
}

void free_pages(std::byte* data, std::size_t capacity) {
  if (capacity < kMappedFrom) {
    std::free(data);
  } else {
    munmap(data, capacity);
  }
}

void quarantine(std::byte* data, std::size_t capacity) {
  // Never destroyed: buffers are still released while the process exits.
  static auto& recent = *new std::deque<std::span<std::byte>>;
  recent.emplace_back(data, capacity);
  if (recent.size() <= 32) return;
  free_pages(recent.front().data(), recent.front().size());
  recent.pop_front();
}

}  // namespace

Poison& poison() {
  static Poison bytes;
  return bytes;
}

Pages::Pages(std::size_t size) : capacity_(rounded_up(size + kGuard, getpagesize())) {
  if (capacity_ < kMappedFrom) {
    data_ = static_cast<std::byte*>(std::aligned_alloc(getpagesize(), capacity_));
    if (data_ == nullptr) throw std::bad_alloc();
    std::memset(data_, static_cast<int>(poison().fresh), capacity_);
    return;
  }
  capacity_ = rounded_up(capacity_, kGranule);
  void* range = mmap(nullptr, capacity_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (range == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(range);
  if (map_pattern(data_, capacity_, {&poison().fresh, 1})) return;
  free_pages(data_, capacity_);
  throw std::bad_alloc();
}

Pages::~Pages() { quarantine(data_, capacity_); }

void Pages::poison_as_freed() const {
  if (capacity_ < kMappedFrom || !map_pattern(data_, capacity_, {&poison().freed, 1})) {
    std::memset(data_, static_cast<int>(poison().freed), capacity_);
  }
}

void Pages::fill(std::byte* start, std::size_t size, std::span<const std::byte> pattern) const {
  if (size >= kSparseFrom) {
    const auto offset = static_cast<std::size_t>(start - data_);
    const std::size_t head = rounded_up(offset, kGranule) - offset;
    const std::size_t middle = (size - head) / kGranule * kGranule;
    if (head % pattern.size() == 0 && map_pattern(start + head, middle, pattern)) {
      fill_bytes(start, head, pattern);
      fill_bytes(start + head + middle, size - head - middle, pattern);
      return;
    }
  }
  fill_bytes(start, size, pattern);
}

void fill_bytes(std::byte* start, std::size_t size, std::span<const std::byte> pattern) {
  if (size == 0) return;
  std::memcpy(start, pattern.data(), pattern.size());
  for (std::size_t done = pattern.size(); done < size;) {
    const std::size_t step = std::min({done, size - done, kGranule});
    std::memcpy(start + done, start, step);
    done += step;
  }
}

void copy_bytes(std::byte* target, const std::byte* source, std::size_t size) {
  const bool apart = target + size <= source || source + size <= target;
  if (size < kSparseFrom || !apart) {
    std::memmove(target, source, size);
    return;
  }
  for (std::size_t done = 0; done < size; done += kGranule) {
    const std::size_t step = std::min(kGranule, size - done);
    if (std::memcmp(target + done, source + done, step) != 0) std::memcpy(target + done, source + done, step);
  }
}

}  // namespace accord::mock
