#include "harness/ordering.hpp"

#include "harness/blocking.hpp"
#include "harness/check.hpp"
#include "harness/journal.hpp"

namespace accord::check {
namespace {

using Look = Trial::Look;

// The harness's own download may disturb a defect that rests on the backend's memory of the last call, and
// a defect may be slower than the control. These runs have no such download, and more filler.
constexpr int kUndisturbedRuns = 2;
// If a run with filler for this many head starts is closed, the way of looking may be at fault, and not the
// length.
constexpr double kHeadStartsInAmpleHold = 4;
// Calls have waited for the filler if they took this many times as long as with none, and not too briefly
// to tell from a hiccup of the host.
constexpr double kWaitingFactor = 3;
constexpr double kMinWaitSeconds = 0.005;
// A fast GPU that is shared can take as long over a call as over the highest level of filler. The last try is
// measured to last this many times as long as the calls.
constexpr double kCallsInMeasuredHold = 9;

}  // namespace

bool Ordering::is_out_of_time(const std::string& what) {
  if (!job_.is_late()) return false;
  if (!std::exchange(said_out_of_time_, true)) {
    inconclusive(
        fmt::format("{}: time ran out before there was enough evidence, behind up to {}; raise --timeout",
                    what, filler_.description()));
  }
  return true;
}

// The mock's lazy schedule leaves nothing to chance. The second pair meets what the first left behind.
int Ordering::pairs_needed() const { return job_.on_mock && job_.can_hold_work ? 2 : job_.full ? 10 : 7; }

Trial::Outcome Ordering::run_control(const Subject& subject, Filler& filler, Look look) {
  const Trial::Plan plan{true, subject.seconds_of_call, look, looks_.seconds_of_head_start()};
  return Trial::run(subject.scenario, plan, filler, patterns_);
}

Trial::Outcome Ordering::run_real(Subject& subject, Filler& filler, Look look) {
  const Trial::Plan plan{false, 0, look, looks_.seconds_of_head_start()};
  Trial::Outcome outcome = Trial::run(subject.scenario, plan, filler, patterns_);
  if (outcome.stale && !std::exchange(subject.failed, true)) {
    journal(Entry::fact, fmt::format("{}={}", kFailedScenario, subject.what));
    ADD_FAILURE() << subject.what << ": " << *outcome.stale;
  }
  return outcome;
}

// The shorter of two, since a first call may have to compile or to allocate. The mock's time is its own.
void Ordering::time_unheld(Subject& subject) {
  if (job_.on_mock) return;
  const Trial::Outcome first = run_real(subject, filler_, Look::call_time);
  const Trial::Outcome second = run_real(subject, filler_, Look::call_time);
  subject.seconds_to_order = std::min(first.seconds_to_order, second.seconds_to_order);
  subject.seconds_of_call = std::min(first.seconds_of_call, second.seconds_of_call);
}

// With filler that finishes in its calls, only the earlier access itself can be pending.
bool Ordering::judge_synchronous(Subject& subject) {
  int stale_controls = 0;
  for (int pair = 0; pair < pairs_needed() && !subject.failed; ++pair) {
    stale_controls += run_control(subject, filler_, Look::no_filler).stale ? 1 : 0;
    run_real(subject, filler_, Look::no_filler);
  }
  return subject.failed || stale_controls == 0 || stale_controls == pairs_needed();
}

// A scenario is never open if its calls return only once the stream has drained, as a copy with pageable
// memory may. Filler of its own shows that, so that the next scenario does not inherit the length.
bool Ordering::calls_wait_for_filler(Subject& subject) {
  long_filler_.make_long();
  const double clear_seconds = std::max(kWaitingFactor * subject.seconds_to_order, kMinWaitSeconds);
  std::optional<Filler> measured;
  bool all_finished_at_hold = true;
  for (int waits = 0; waits < 3 && !subject.failed;) {
    if (is_out_of_time(subject.what)) return true;
    const Trial::Outcome real = run_real(subject, measured ? *measured : long_filler_, Look::arrival);
    if (!real.finished_at_order) return subject.failed;
    all_finished_at_hold = all_finished_at_hold && real.finished_at_hold;
    const bool clear = real.seconds_to_order > clear_seconds;
    if (measured && (!clear || real.finished_at_hold)) return false;
    if (clear || real.finished_at_hold || job_.on_mock) {
      ++waits;
    } else if (!long_filler_.lengthen(0)) {
      measured.emplace(long_filler_.backend())
          .make_last(kCallsInMeasuredHold / kWaitingFactor * clear_seconds);
    }
  }
  if (subject.failed) return true;
  // It may have been the download that watches the filler that waited.
  const Trial::Outcome control = run_control(subject, long_filler_, Look::awaited_overtaking);
  if (control.overtaken || (control.stale && !all_finished_at_hold)) return false;

  synchronous_ = all_finished_at_hold;
  if (synchronous_) {
    add_note("the backend finished the work before its calls returned, so no order could be violated");
    return judge_synchronous(subject);
  }
  if (!std::exchange(noted_waiting_, true))
    add_note(subject.what + ": a call waited for the stream's earlier work, which left none to overtake");
  return true;
}

bool Ordering::count_pairs(Subject& subject, int most_futile) {
  time_unheld(subject);
  bool may_be_waiting = true;
  bool calm = true;
  // One closed run is a hiccup. Two with no pair counted between them ask for more filler.
  for (int counted = 0, setbacks = 0, futile = 0; counted < pairs_needed();) {
    if (is_out_of_time(subject.what)) return true;
    const Look look = job_.on_mock ? Look::awaited_overtaking : looks_.best();
    const Trial::Outcome control = run_control(subject, filler_, look);
    const Trial::Outcome real = run_real(subject, filler_, look);
    if (subject.failed) return true;
    if (control.overtaken || real.overtaken) may_be_waiting = false, ever_open_ = true;
    if (control.overtaken && control.stale && real.overtaken) {
      ++counted;
      setbacks = 0;
      looks_.score(1);
      continue;
    }
    calm = false;
    const double seconds_of_hold = std::min(control.seconds, real.seconds);
    if (seconds_of_hold > kHeadStartsInAmpleHold * looks_.seconds_of_head_start() && !job_.on_mock)
      looks_.score(-1);
    const bool control_missed = control.overtaken && !control.stale;
    if (control_missed) counted = 0;
    if (control_missed && look == Look::awaited_overtaking) looks_.lengthen_head_start();
    if (++setbacks < 2 && !control_missed && ever_open_) continue;
    setbacks = 0;
    if (std::exchange(may_be_waiting, false) && calls_wait_for_filler(subject)) return true;
    if (synchronous_) return false;
    const bool other_look = looks_.change_if_behind();
    if (filler_.lengthen(seconds_of_hold, other_look ? 0 : ever_open_ ? 1 : 2)) continue;
    if (++futile == most_futile) return false;
    filler_.change_kind();
    if (futile + 1 == most_futile)
      filler_.make_last(kCallsInMeasuredHold * (subject.seconds_to_order + subject.seconds_of_call));
  }
  filler_.set_margin(true);
  for (int run = 0; run < kUndisturbedRuns && !subject.failed; ++run)
    run_real(subject, filler_, Look::nothing);
  filler_.set_margin(false);

  // Load comes and goes, and so should the filler that it called for.
  if (calm) filler_.shorten();
  return true;
}

void Ordering::expect_ordered(const std::string& what, const Scenario& scenario) {
  if (!is_chosen(what) || is_out_of_time(what)) return;
  Subject subject{what, scenario};
  if (!job_.can_hold_work) {
    // A failure counts under any schedule.
    for (int run = 0; run < pairs_needed() && !subject.failed; ++run)
      run_real(subject, filler_, Look::nothing);
    return journal(Entry::not_applicable, kScheduleCannotHold);
  }
  const int most_futile = gave_up_before_ ? 2 : 3 * Filler::kKinds;
  if (synchronous_ ? judge_synchronous(subject) : count_pairs(subject, most_futile)) return;
  if (std::exchange(gave_up_before_, true)) return;
  inconclusive(
      synchronous_
          ? what + ": the work is pending only at times, and no filler holds it back"
          : fmt::format("{}: the earlier work could not be overtaken {} times in a row, behind up to {}",
                        what, pairs_needed(), filler_.description()));
}

bool Ordering::count_unheld_pairs(Subject& subject, bool is_last_chance) {
  bool ever_stale = false;
  for (int counted = 0, misses = 0; counted < pairs_needed();) {
    if (is_out_of_time(subject.what)) return true;
    const bool stale = run_control(subject, filler_, Look::no_filler).stale.has_value();
    run_real(subject, filler_, Look::no_filler);
    if (subject.failed) return true;
    ever_stale = ever_stale || stale;
    counted = stale ? counted + 1 : 0;
    if (stale) continue;
    if (!is_last_chance) return false;
    if (++misses < 2 * pairs_needed()) continue;
    if (ever_stale) {
      inconclusive(subject.what + ": its size kept the work pending only at times");
    } else {
      add_note(subject.what + ": no size kept the work pending, so it was judged behind filler alone");
    }
    break;
  }
  return true;
}

void Ordering::expect_ordered_by_size(const std::string& what,
                                      const std::function<Scenario(std::size_t)>& scenario_of) {
  // A CPU takes about one time slice of a busy host for the first, and many for the second.
  constexpr std::size_t kLarge = 32 * kMiB, kLargest = 256 * kMiB;
  if (!is_chosen(what)) return;
  const Scenario large = scenario_of(kLarge);
  // The mock holds back every queue alike, and a synchronous backend has none.
  if (!job_.on_mock && !synchronous_) {
    Subject subject{what, large};
    if (!count_unheld_pairs(subject, false)) {
      const Scenario largest = scenario_of(kLargest);
      Subject again{what, largest};
      count_unheld_pairs(again, true);
      subject.failed = again.failed;
    }
    if (subject.failed) return;
  }
  expect_ordered(what, large);
}

void Ordering::try_behind_filler(const std::string& what, const Scenario& scenario) {
  if (!is_chosen(what) || !job_.can_hold_work || is_out_of_time(what)) return;
  Subject subject{what, scenario};
  if (!count_pairs(subject, 1)) add_note(what + ": not judged, since the earlier work did not stay pending");
}

void Ordering::try_without_filler(const std::string& what, const Scenario& scenario) {
  if (!is_chosen(what) || is_out_of_time(what)) return;
  Subject subject{what, scenario};
  // Each stale control earns another pair, so a device on which nothing can show costs little.
  const int needed = pairs_needed();
  for (int counted = 0, pairs_left = std::min(needed, 3);
       counted < needed && pairs_left > 0 && !subject.failed;) {
    const bool stale = run_control(subject, filler_, Look::no_filler).stale.has_value();
    run_real(subject, filler_, Look::no_filler);
    counted += stale ? 1 : 0;
    pairs_left += stale ? 1 : -1;
  }
}

}  // namespace accord::check
