// The text of a fault: KIND[:key=value,...].
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

#include "config/calls.hpp"
#include "config/library_calls.hpp"
#include "config/settings.hpp"

namespace accord::mock {

enum class FaultKind {
  oom,
  late_oom,
  command,
  device_lost,
  build,
  slow_build,
  stall,
  bit_flip,
  call,
  library_call
};

inline constexpr std::size_t kMaxFaultText = 255;
inline constexpr std::size_t kMaxFaults = 64;
inline constexpr Nanoseconds kForever = UINT64_MAX;

// What `on` chooses among for oom.
enum class MemoryKind { device, pinned };

struct FaultSpec {
  std::string text;
  FaultKind kind = FaultKind::call;

  // Which occasions match. A subject is an index in all_calls() or kLibraryCalls, a CommandKind or a
  // MemoryKind.
  std::bitset<kMaxCalls> subjects = std::bitset<kMaxCalls>().set();
  std::uint64_t min_size = 0;
  std::uint64_t max_size = UINT64_MAX;
  std::optional<int> device;
  std::optional<std::uint64_t> queue;

  // Which of those fire.
  std::uint64_t nth = 1;
  std::optional<double> probability;
  std::uint64_t times = 1;
  bool persist = false;

  // What happens then.
  int code = 0;  // 0 is the usual one
  Nanoseconds delay = 1'000'000'000;
};

// Throws InputError.
FaultSpec parse_fault(std::string_view text);

}  // namespace accord::mock
