// Child processes that may crash, hang or flood their output.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace accord::support {

struct Command {
  std::vector<std::string> words;  // the program is looked up in PATH; no shell is involved
  // Changes to this process's environment. No value removes a variable.
  std::map<std::string, std::optional<std::string>> environment = {};
  // Captured: stdout and stderr are collected together, stdin is empty, and the command gets a process
  // group that is killed when it ends. Otherwise it shares this process's terminal and descriptors.
  bool capture = true;
  double timeout_seconds = 0;            // 0 is no limit
  std::size_t output_limit = 16 * 1024;  // beyond it, the middle of the output is dropped
};

struct Outcome {
  int exit_code = 0;  // 128 + signal after a signal, as a shell reports it
  int signal = 0;
  bool timed_out = false;
  std::string output;
  double seconds = 0;

  bool succeeded() const { return exit_code == 0 && !timed_out; }
  // "exit status 1", "signal SIGSEGV (Segmentation fault)" or "the time limit".
  std::string cause() const;
};

// Throws InputError if the program cannot be started. SIGINT, SIGTERM and SIGHUP that arrive meanwhile are
// passed on to the command, and interrupted() then tells the caller to wind up.
Outcome run(const Command& command);
// The signal that interrupted a run, or 0.
int interrupted();

}  // namespace accord::support
