#include "harness/trial.hpp"

#include <thread>

#include "harness/mock.hpp"

namespace accord::check {
namespace {

bool overtakes(Trial::Look look) {
  return look == Trial::Look::overtaking || look == Trial::Look::awaited_overtaking;
}

}  // namespace

Trial::Outcome Trial::run(const Scenario& scenario, const Plan& plan, Filler& filler,
                          std::atomic<std::uint64_t>& patterns) {
  const UnreportedRace race(filler.backend().job(), plan.control);
  Trial trial(plan, filler, patterns);
  scenario(trial);
  trial.settle();
  if (!trial.looked_) throw std::logic_error("the scenario has no ordering call behind a hold");
  trial.outcome_.overtaken = overtakes(plan.look) && filler.was_overtaken();
  trial.outcome_.seconds = trial.since_hold_->seconds();
  return trial.outcome_;
}

void Trial::hold(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  const bool first = !since_hold_;
  filler_.prepare();
  if (first) since_hold_.emplace();
  if (plan_.look == Look::call_time || plan_.look == Look::no_filler) filler_.hold_nothing(stream);
  if (plan_.look == Look::nothing) filler_.hold(stream);
  if (overtakes(plan_.look)) filler_.hold_marked(stream);
  if (plan_.look == Look::arrival) filler_.hold_watched(stream);
  if (plan_.look == Look::arrival && first) outcome_.finished_at_hold = !filler_.holding();
}

bool Trial::look() {
  const std::lock_guard lock(mutex_);
  if (!since_hold_ || std::exchange(looked_, true)) return false;
  outcome_.seconds_to_order = since_hold_->seconds();
  if (plan_.look == Look::call_time) filler_.settle();
  if (plan_.look == Look::awaited_overtaking && !filler_.backend().job().on_mock)
    std::this_thread::sleep_for(std::chrono::duration<double>(plan_.seconds_of_head_start));
  if (overtakes(plan_.look)) filler_.read_mark(plan_.look == Look::awaited_overtaking);
  if (plan_.look == Look::arrival) outcome_.finished_at_order = !filler_.holding();
  return true;
}

void Trial::order(const std::function<void()>& call) {
  const bool first = look();
  const Stopwatch stopwatch;
  if (!plan_.control) call();
  if (!first) return;
  // It spins, since a sleep would give the core to the filler.
  while (plan_.control && stopwatch.seconds() < plan_.seconds_of_call) {
  }
  outcome_.seconds_of_call = stopwatch.seconds();
}

void Trial::order_or(const std::function<void()>& call, const std::function<void()>& in_control) {
  if (plan_.control) in_control();
  look();
  if (!plan_.control) call();
}

const Stream& Trial::behind(const Stream& held, const Stream& other) {
  look();
  return plan_.control ? other : held;
}

void Trial::expect(const Bytes& actual, const Bytes& expected, const std::string& what) {
  const std::optional<std::string> explanation = difference(actual, expected);
  const std::lock_guard lock(mutex_);
  if (explanation && !outcome_.stale)
    outcome_.stale = what.empty() ? *explanation : what + ": " + *explanation;
}

}  // namespace accord::check
