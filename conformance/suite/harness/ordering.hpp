// Checks of order that prove that they could have failed.
//
// A scenario is run in turn as a control, without its ordering call, and for real. Filler grows until the
// control shows stale bytes run after run. Only then do the real runs in between count as a pass.
#pragma once

#include <functional>

#include "harness/filler.hpp"

namespace accord::check {

// One run of a scenario.
class Trial {
 public:
  bool control() const { return control_; }
  // Data that differs in every byte from that of the previous call.
  Bytes fresh(std::size_t size = kSmall);

  void hold(const Stream& stream) { watched_ ? filler_.hold_watched(stream) : filler_.hold(stream); }
  Filler& filler() { return filler_; }
  // Makes the ordering call, except in a control run. Any thread may call it.
  void order(const std::function<void()>& call);
  // For a rule that has no ordering call to leave out: stands for the control, which shows its stale bytes
  // if the watched filler is still running at this point.
  void expect_still_held();
  void expect(const Bytes& actual, const Bytes& expected, const std::string& what = "");

 private:
  friend class Ordering;
  Trial(Filler& filler, bool control, bool watched) : filler_(filler), control_(control), watched_(watched) {}

  Filler& filler_;
  bool control_;
  bool watched_;
  std::optional<bool> finished_before_order_;
  std::optional<std::string> stale_;
  double seconds_ = 0;
};

// A scenario leaves its streams idle, except for those that it holds.
using Scenario = std::function<void(Trial&)>;

// Judges any number of scenarios, and keeps its calibration between them.
class Ordering {
 public:
  // `rounds` controls in a row have to show stale bytes.
  explicit Ordering(int rounds = 6) : rounds_(rounds) {}

  void expect_ordered(const std::string& what, const Scenario& scenario);

 private:
  Trial run(const Scenario& scenario, bool control, bool watched);
  bool runs_synchronously(const Scenario& scenario);
  void sample_schedule(const std::string& what, const Scenario& scenario);

  Filler filler_;
  int rounds_;
  bool noted_synchronous_ = false;
  bool gave_up_before_ = false;
};

inline void expect_ordered(const std::string& what, const Scenario& scenario) {
  Ordering().expect_ordered(what, scenario);
}

enum class Blocking { returns_early, waits, all_is_synchronous };

// Whether a call returns while filler that `prepare` has queued with hold_watched is still running.
Blocking blocking_of(const std::function<void(Filler&)>& prepare, const std::function<void()>& call);
// Fails if it waits. Does not apply to a backend that is synchronous throughout.
void expect_no_blocking(const std::string& what, const std::function<void(Filler&)>& prepare,
                        const std::function<void()>& call);

}  // namespace accord::check
