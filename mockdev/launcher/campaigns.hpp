// Modes that run the command many times. Each returns one run to report on, and a verdict on them all.
#pragma once

#include "launcher/verdict.hpp"

namespace accord::mock {

struct Campaign {
  Request request;  // of the run that is reported
  Run run;
  Verdict verdict;
};

Campaign run_once(Request request);
Campaign explore_schedules(const Request& request);
Campaign sweep_faults(const Request& request);

// A request for one run of many: its output is captured, and it has a time limit.
Request one_of_many(const Request& request);
// The limit for later runs, given how long the first took.
double time_limit(const Request& request, const Run& first);

}  // namespace accord::mock
