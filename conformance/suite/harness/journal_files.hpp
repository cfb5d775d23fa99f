// The two files that a worker writes and the runner reads.
#pragma once

#include <string_view>

#include "harness/journal.hpp"

namespace accord::check {

// An entry is a letter for its kind, its text, and NUL, which printable text never holds.
inline constexpr const char* kEntriesFile = "/journal";

// The worker maps this file, and has its room before the check begins, so a store cannot be lost.
inline constexpr const char* kWorkerStateFile = "/state";
struct WorkerState {
  // Counted before each is written. The journal is whole only if it holds as many.
  std::uint64_t entries;
  std::array<char, 120> progress;
  std::array<CallInFlight, 256> calls;
};

// Marks where the output that follows a stop_needs_message entry begins.
inline constexpr std::string_view kStopMark = "[accord-check: the next call should stop the process]\n";

}  // namespace accord::check
