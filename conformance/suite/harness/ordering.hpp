// Checks of order that prove that they could have failed.
//
// A scenario runs in pairs: as a control, which only takes the time of its ordering call, and for real. A run
// is *open* if a download that it queued on a third stream at that call overtook the filler ahead of the
// earlier work. That shows more than that the work was pending: what nothing orders did get past it.
// Stale bytes in any real run fail the check. A pair of open runs counts if its control showed stale bytes,
// and an open control that showed none starts the count again. N pairs in a row are a pass.
//
// Let a defect show in an open run with the chance p, as the control's missing call does. A pair then counts
// with the chance s = p(1-p), and the count starts again with r = (1-p)^2 / (1-s) at most, so the defect
// passes with s^N / (1-r). That is largest near p = 0.46, whatever the load: under 1 in 10,000 for N = 7,
// and under 1 in 600,000 for the N = 10 of --full. Filler grows until p is near 1, which leaves far less.
#pragma once

#include "harness/looks.hpp"
#include "harness/trial.hpp"

namespace accord::check {

using Scenario = Trial::Scenario;

// The fact that names a scenario that failed. As the variant of a job, that name leaves all others out.
inline constexpr const char* kFailedScenario = "failed-scenario";

// Judges any number of scenarios, and keeps its calibration between them.
class Ordering {
 public:
  explicit Ordering(Backend& backend) : job_(backend.job()), filler_(backend), long_filler_(backend) {}

  void expect_ordered(const std::string& what, const Scenario& scenario);
  // For earlier work that a defect may send to a queue of its own, where no filler holds it. Only its size
  // keeps it pending there, so N more pairs run with no filler, at a size where each control shows stale
  // bytes. The control has to do work of that size too.
  void expect_ordered_by_size(const std::string& what,
                              const std::function<Scenario(std::size_t)>& scenario_of);
  // For a scenario whose earlier work has to be the only work, so that no filler can keep it pending. It can
  // fail, but proves nothing, so the same rule needs expect_ordered too.
  void try_without_filler(const std::string& what, const Scenario& scenario);
  // The same for a scenario that a sound device may be unable to keep pending. Where it can, the evidence
  // is that of expect_ordered.
  void try_behind_filler(const std::string& what, const Scenario& scenario);
  // For a wait that might give up after a while, or wait for other work.
  void use_long_filler() { filler_.make_long(); }

 private:
  struct Subject {
    const std::string& what;
    const Scenario& scenario;
    bool failed = false;
    // With nothing held.
    double seconds_to_order = 0;
    double seconds_of_call = 0;
  };

  // If so, the check is inconclusive.
  bool is_out_of_time(const std::string& what);
  Trial::Outcome run_control(const Subject& subject, Filler& filler, Trial::Look look);
  // Reports stale bytes as a failure.
  Trial::Outcome run_real(Subject& subject, Filler& filler, Trial::Look look);
  void time_unheld(Subject& subject);
  bool is_chosen(const std::string& what) const { return job_.variant.empty() || job_.variant == what; }
  int pairs_needed() const;
  // These four return whether the scenario has its verdict.
  bool count_pairs(Subject& subject, int most_futile);
  bool count_unheld_pairs(Subject& subject, bool is_last_chance);
  bool calls_wait_for_filler(Subject& subject);
  bool judge_synchronous(Subject& subject);

  const Job& job_;
  Filler filler_;
  Filler long_filler_;
  std::atomic<std::uint64_t> patterns_ = 1000;
  bool ever_open_ = false;
  Looks looks_;
  bool said_out_of_time_ = false;
  bool synchronous_ = false;
  bool noted_waiting_ = false;
  bool gave_up_before_ = false;
};

inline void expect_ordered(Backend& backend, const std::string& what, const Scenario& scenario) {
  Ordering(backend).expect_ordered(what, scenario);
}

}  // namespace accord::check
