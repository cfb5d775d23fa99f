// What the command line asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "launcher/suppressions.hpp"

namespace accord::mock {

struct Request {
  std::vector<std::string> command;
  Settings settings;
  std::string profile;
  std::string scenario_file;
  std::vector<std::string> faults;  // those of the command line
  std::vector<std::string> fail_on;
  std::string trace_file, json_file, junit_file, sarif_file;
  std::string suppressions_file;
  std::vector<Suppression> suppressions;
  double timeout = 0;  // seconds for each run; 0 is no limit
  int explore = 0;
  bool sweep = false;
  bool fold = false;
  bool capture = false;
  bool survey = false;
  bool quiet = false;
  bool verbose = false;

  // The command line that repeats this run.
  std::string replay() const;
};

// Nothing if the command line only asked for information, which has been printed. Throws InputError.
std::optional<Request> parse_request(int argc, char** argv);

}  // namespace accord::mock
