// The sizes and counts that checks share, each with its reason.
#pragma once

#include <cstddef>

namespace accord::check {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = kKiB * kKiB;
inline constexpr std::size_t kGiB = kKiB * kMiB;

// The size of a buffer whose size does not matter.
inline constexpr std::size_t kSmall = 4 * kKiB;

// Beyond any device, and beyond the address space of the host.
inline constexpr std::size_t kImpossibleSize = std::size_t{1} << 58;

// The longest stack of DBCSR, and the longest batch of DBM.
inline constexpr int kLongestStack = 30000;
// DBCSR's stack buffer has three ints an entry.
inline constexpr std::size_t kStackBufferSize = kLongestStack * 3 * sizeof(int);
// DBM's has six, and those of its shards lie side by side in one allocation.
inline constexpr std::size_t kBatchBufferSize = kLongestStack * 6 * sizeof(int);

// Tables, rings, counters and grids end at powers of two. A sixteenth more overruns such a limit even if
// it has some slack, and one more leaves a remainder for any power of two that work is split by.
template <class Count>
constexpr Count past(Count power_of_two) {
  return power_of_two + power_of_two / 16 + 1;
}

inline constexpr int kPast16Bits = past(1 << 16);
// CP2K has a stream for each thread and a few more, so 64 is a tempting size for a table or a bit mask.
inline constexpr int kManyStreams = past(64);

}  // namespace accord::check
