// Calls made while a stream is busy, with proof that it still was when they returned.
#pragma once

#include <functional>

#include "harness/filler.hpp"

namespace accord::check {

inline constexpr const char* kScheduleCannotHold =
    "under this schedule work may run as soon as it is queued, so only a failure would count";

// `prepare` queues filler with hold_watched. `verify` runs once that has finished.
struct BusyRun {
  std::function<void(Filler&)> prepare;
  std::function<void()> call;
  std::function<void()> verify = [] {};
};

// Whether the filler was running before the calls and after them, and how long it took.
struct BusyOutcome {
  bool busy_before;
  bool busy_after;
  double seconds;
};

enum class Blocking { returns_early, waits, all_is_synchronous };

// Repeats the run behind ever longer filler, until the call has returned while the filler was running or
// is seen never to do so.
Blocking blocking_of(Backend& backend, const BusyRun& run);
// For a run that queues the filler and settles it itself. With many calls, short filler is not worth a try.
Blocking blocking_of(Backend& backend, const std::function<BusyOutcome(Filler&)>& run, bool many_calls);
// Fails if it waits. Does not apply to a backend that is synchronous throughout.
void expect_no_blocking(Backend& backend, const std::string& what, const BusyRun& run);
void expect_no_blocking(const std::string& what, Blocking blocking);
// For a rule about calls that meet pending work: verifies runs until one has, unless none can.
void verify_while_busy(Backend& backend, const BusyRun& run);

}  // namespace accord::check
