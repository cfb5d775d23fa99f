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
  // Each variant runs in a process of its own, and finds its name in job().variant.
  std::vector<std::string> (*variants)(bool full) = nullptr;
  // Multiplies the time limit, for checks that compile many kernels or start workers of their own.
  double time_factor = 1;
};

struct Check {
  std::string name;
  std::string requirement;  // empty for the runner's own probes
  void (*body)();
  CheckOptions options;
};

const std::vector<Check>& all_checks();
bool register_check(Check check);

}  // namespace accord::check

// Defines the check of one requirement. It runs on each interface that the requirement names.
#define CHECK(Name, requirement, ...)                                                    \
  static void Name();                                                                    \
  [[maybe_unused]] static const bool registered##Name = ::accord::check::register_check( \
      {#Name, requirement, Name, ::accord::check::CheckOptions{__VA_ARGS__}});           \
  static void Name()
