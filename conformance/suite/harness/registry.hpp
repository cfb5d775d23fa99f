// The list of all checks.
#pragma once

#include <string>
#include <vector>

namespace accord::check {

struct CheckOptions {
  // The check makes the backend's first calls itself. Otherwise the backend is started as CP2K starts it.
  bool cold = false;
  // It ends its process or depends on a fresh one, so --in-process skips it.
  bool own_process = false;
  // It needs most of the memory, or measures it, so no other check runs meanwhile.
  bool alone = false;
  // It reads the heap's size, so its process runs without glibc's caches of freed blocks, which count as in
  // use and fill slowly.
  bool measures_heap = false;
  // Each variant runs in a process of its own, and finds its name in job().variant.
  std::vector<std::string> (*variants)(bool full) = nullptr;
  // Multiplies the time limit, for checks that compile many kernels or start workers of their own.
  double time_factor = 1;
  // Its verdict rests on work being pending at the right moment, so its mutants are also tried under load.
  bool judges_order = false;
  // It compiles for long, so it runs on one setting of the mock, unless profiles or schedules are named.
  bool once_on_mock = false;
  // Whether it is among the few that --quick, --soak and --replay run.
  bool quick = false;
  bool soaks = false;
  bool replays = false;
};

struct Check {
  std::string name;
  std::string requirement;  // empty for the runner's own probes
  CheckOptions options;
};

const std::vector<Check>& all_checks();
Check register_check(Check check);

}  // namespace accord::check
