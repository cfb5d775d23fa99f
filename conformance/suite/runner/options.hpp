// What the command line asks of a run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/interface.hpp"

namespace accord::check {

struct Options {
  std::string program = "accord-check";  // as it was typed, for the rerun lines
  std::string backend;                   // a path, a name, or empty for the reference library
  std::string label;
  int device = 0;
  std::vector<Interface> required_interfaces;
  std::vector<std::string> only;
  std::uint64_t seed = 1;
  double timeout = 60;
  int jobs = 0;  // 0 to choose
  bool in_process = false;
  bool full = false;
  bool quick = false;
  double soak_minutes = 0;
  std::string recording;
  int rounds = 0;
  bool strict = false;
  bool fail_fast = false;
  bool quiet = false;
  bool mock = false;
  std::vector<std::string> profiles;
  std::vector<std::string> schedules;
  std::string waivers;
  std::string reproducer_folder = ".";
  std::string json;
  std::string junit;
  std::string html;
};

}  // namespace accord::check
