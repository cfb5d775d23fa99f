#include "harness/blocking.hpp"

#include "harness/check.hpp"
#include "harness/journal.hpp"
#include "harness/stopwatch.hpp"

namespace accord::check {
namespace {

BusyOutcome run_once(Filler& filler, const BusyRun& run) {
  const Stopwatch stopwatch;
  run.prepare(filler);
  const bool busy_before = filler.holding();
  run.call();
  const bool busy_after = filler.holding();
  filler.settle();
  const double seconds = stopwatch.seconds();
  run.verify();
  return {busy_before, busy_after, seconds};
}

}  // namespace

Blocking blocking_of(Backend& backend, const BusyRun& run) {
  return blocking_of(
      backend, [&](Filler& filler) { return run_once(filler, run); }, false);
}

Blocking blocking_of(Backend& backend, const std::function<BusyOutcome(Filler&)>& run, bool many_calls) {
  if (!backend.job().can_hold_work) not_applicable(kScheduleCannotHold);
  // The host would have to be held up for the whole of the longest filler in each of these.
  constexpr int kLongestRuns = 3;
  constexpr double kLongestSeconds = 0.2;
  Filler filler(backend);
  if (many_calls) filler.lengthen(0, 5);
  bool ever_busy = false;
  for (int longest = 0; longest <= kLongestRuns;) {
    filler.prepare();
    const BusyOutcome outcome = run(filler);
    if (outcome.busy_after) return Blocking::returns_early;
    ever_busy = ever_busy || outcome.busy_before;
    // It stops short of filler that would be long, since two steps make it four times as long.
    if (longest == 0 && filler.lengthen(4 * outcome.seconds, 2)) continue;
    // It may have been the host that took the time.
    if (++longest == 1) filler.make_last(kLongestSeconds);
  }
  return ever_busy ? Blocking::waits : Blocking::all_is_synchronous;
}

void expect_no_blocking(Backend& backend, const std::string& what, const BusyRun& run) {
  expect_no_blocking(what, blocking_of(backend, run));
}

void expect_no_blocking(const std::string& what, Blocking blocking) {
  if (blocking == Blocking::all_is_synchronous)
    not_applicable("device copies and a download behind them finish in their calls, so no stream stays busy");
  if (blocking == Blocking::waits)
    ADD_FAILURE() << what << " returned only after the queued work had finished, however long it was";
}

void verify_while_busy(Backend& backend, const BusyRun& run) {
  if (!backend.job().can_hold_work) {
    Filler filler(backend);
    if (!run_once(filler, run).busy_after) journal(Entry::not_applicable, kScheduleCannotHold);
  } else if (blocking_of(backend, run) != Blocking::returns_early) {
    add_note(
        "the stream's earlier work had finished when the calls returned, even behind the longest filler");
  }
}

}  // namespace accord::check
