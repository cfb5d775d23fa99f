#include "harness/ordering.hpp"

#include <chrono>

#include "harness/check.hpp"
#include "harness/journal.hpp"
#include "harness/mock.hpp"

namespace accord::check {
namespace {

constexpr const char* kCannotHold = "this schedule does not hold work back; the lazy one does";

double seconds_since(std::chrono::steady_clock::time_point begin) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
}

// Whether the calls that queue filler return only when it has finished, however long it is.
bool filler_blocks() {
  static const bool blocks = [] {
    const Stream stream;
    return blocking_of([&](Filler& filler) { filler.hold_watched(stream); }, [] {}) !=
           Blocking::returns_early;
  }();
  return blocks;
}

}  // namespace

Bytes Trial::fresh(std::size_t size) {
  static std::atomic<std::uint64_t> serial = 1000;
  return pattern(++serial, size);
}

void Trial::order(const std::function<void()>& call) {
  if (watched_) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    // The first order after a hold counts; by a later one the filler may have run out anyway.
    if (!finished_before_order_ && filler_.in_use()) finished_before_order_ = !filler_.holding();
  }
  if (!control_) call();
}

void Trial::expect_still_held() {
  const bool held = filler_.holding();
  finished_before_order_ = !held;
  if (control_ && held) stale_ = "";
}

void Trial::expect(const Bytes& actual, const Bytes& expected, const std::string& what) {
  const std::optional<std::string> explanation = mismatch(actual, HasBytes(expected));
  if (explanation && !stale_) stale_ = what.empty() ? *explanation : what + ": " + *explanation;
}

Trial Ordering::run(const Scenario& scenario, bool control, bool watched) {
  const UnreportedRace race(control);
  const auto begin = std::chrono::steady_clock::now();
  Trial trial(filler_, control, watched);
  scenario(trial);
  filler_.settle();
  trial.seconds_ = seconds_since(begin);
  return trial;
}

// Ordinary runs have no witness, because a download could make a driver serialize the streams.
bool Ordering::runs_synchronously(const Scenario& scenario) {
  for (int repeat = 0; repeat < 2; ++repeat) {
    const Trial trial = run(scenario, true, true);
    if (trial.stale_ || !trial.finished_before_order_.value_or(false)) return false;
  }
  if (!std::exchange(noted_synchronous_, true)) {
    note("the backend finished the work before its calls returned, so no order could be violated");
  }
  return true;
}

// A failure counts under any schedule. A pass counts only if the schedule let a control go wrong.
void Ordering::sample_schedule(const std::string& what, const Scenario& scenario) {
  bool exposed = false;
  for (int round = 0; round < rounds_; ++round) {
    exposed = run(scenario, true, false).stale_.has_value() || exposed;
    if (const Trial real = run(scenario, false, false); real.stale_) return fail(what + ": " + *real.stale_);
  }
  if (!exposed) journal(Entry::not_applicable, kCannotHold);
}

void Ordering::expect_ordered(const std::string& what, const Scenario& scenario) {
  if (!job().can_hold_work) return sample_schedule(what, scenario);
  const int most_futile = gave_up_before_ ? 2 : 3 * Filler::kKinds;
  for (int in_a_row = 0, in_all = 0, futile = 0; futile < most_futile;) {
    const Trial control = run(scenario, true, false);
    const Trial real = run(scenario, false, false);
    if (real.stale_) return fail(what + ": " + *real.stale_);
    if (control.stale_) {
      if (++in_a_row == rounds_ || ++in_all == 2 * rounds_ + 4) return;
      continue;
    }
    in_a_row = 0;
    if (filler_blocks() && runs_synchronously(scenario)) return;
    if (filler_.lengthen(control.seconds_)) continue;
    if (futile++ == 0 && runs_synchronously(scenario)) return;
    filler_.change_kind();
  }
  if (!std::exchange(gave_up_before_, true)) {
    inconclusive(
        fmt::format("{}: leaving out the ordering call showed no stale bytes either, behind up to {}", what,
                    filler_.description()));
  }
}

Blocking blocking_of(const std::function<void(Filler&)>& prepare, const std::function<void()>& call) {
  if (!job().can_hold_work) not_applicable(kCannotHold);
  Filler filler;
  bool ever_held = false;
  for (int futile = 0; futile < 3;) {
    const auto begin = std::chrono::steady_clock::now();
    prepare(filler);
    const bool held_before = filler.holding();
    call();
    const bool held_after = filler.holding();
    filler.settle();
    if (held_after) return Blocking::returns_early;
    ever_held = ever_held || held_before;
    if (!filler.lengthen(seconds_since(begin))) ++futile;
  }
  return ever_held ? Blocking::waits : Blocking::all_is_synchronous;
}

void expect_no_blocking(const std::string& what, const std::function<void(Filler&)>& prepare,
                        const std::function<void()>& call) {
  const Blocking blocking = blocking_of(prepare, call);
  if (blocking == Blocking::all_is_synchronous) not_applicable("the backend never has work queued");
  if (blocking == Blocking::waits)
    fail(what + " returned only after the queued work had finished, however long it was");
}

}  // namespace accord::check
