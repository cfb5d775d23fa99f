#include "runtime/awaited_ranges.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <mutex>

namespace accord::impl {
namespace {

/// Sorted by class of size first. Within a class, only ranges that start near an address can hold it, so a
/// search takes logarithmic time. Boost's interval map would do, but a site would then need Boost to build
/// the library.
struct AwaitedRange {
  size_t size_class;  ///< The size, rounded up to a power of two.
  std::uintptr_t start;
  size_t size;

  auto operator<=>(const AwaitedRange&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct AwaitedRanges {
  std::mutex mutex;
  std::map<AwaitedRange, size_t> downloads;
};

AwaitedRanges& awaited_ranges() {
  static auto* const instance = new AwaitedRanges;
  return *instance;
}

}  // namespace

std::shared_ptr<const void> await_range(const void* start, size_t size) {
  AwaitedRanges& all = awaited_ranges();
  std::unique_lock lock(all.mutex);
  const auto entry =
      all.downloads.try_emplace({std::bit_ceil(size), reinterpret_cast<std::uintptr_t>(start), size}).first;
  ++entry->second;
  lock.unlock();
  return {start, [&all, entry](const void*) {
            const std::lock_guard removing(all.mutex);
            if (--entry->second == 0) all.downloads.erase(entry);
          }};
}

bool overlaps_awaited_range(const void* start, size_t size) {
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  const std::lock_guard lock(awaited_ranges().mutex);
  const auto& ranges = awaited_ranges().downloads;
  for (auto of_class = ranges.begin(); of_class != ranges.end();) {
    const size_t size_class = of_class->first.size_class;
    const auto from = ranges.lower_bound({size_class, first - std::min(first, size_class), 0});
    const auto to = ranges.lower_bound({size_class, first + size, 0});
    if (std::any_of(from, to,
                    [&](const auto& entry) { return first < entry.first.start + entry.first.size; }))
      return true;
    of_class = ranges.lower_bound({size_class + 1, 0, 0});
  }
  return false;
}

}  // namespace accord::impl
