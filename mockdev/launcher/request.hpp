// What the command line asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "launcher/suppressions.hpp"

namespace accord::mock {

// A file that the command line names.
struct InputFile {
  std::string path;
  std::string replay_word;  // gives the same text again in a shell, also if this came through a pipe
};

struct Request {
  std::vector<std::string> command;
  Settings settings;
  std::string profile;
  InputFile scenario;
  std::optional<std::string> kernels, poison;  // as the flags gave them
  std::vector<std::string> faults;             // those of the command line
  std::vector<std::string> fail_on;
  std::string trace_file, json_file, junit_file, sarif_file;
  std::vector<InputFile> suppression_files;
  std::vector<Suppression> suppressions;
  double timeout = 0;  // seconds for each run; 0 is no limit
  int explore = 0;
  bool sweep = false;
  bool fold = false;
  std::vector<std::string> swept_calls;  // patterns; none means all
  std::vector<int> wrong_statuses;
  std::vector<std::string> wrong_outputs;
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
