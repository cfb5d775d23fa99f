// Child processes that may crash, hang, flood their output or leave others behind.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace accord::support {

struct Invocation {
  std::vector<std::string> words;  // the program is looked up in PATH; no shell is involved
  // Changes to this process's environment. No value removes a variable.
  std::map<std::string, std::optional<std::string>> environment = {};
  // Captured: stdout and stderr are collected together, and stdin is empty. Otherwise the command shares
  // this process's terminal, process group and descriptors.
  bool capture = true;
  double timeout_seconds = 0;            // 0 is no limit
  std::size_t output_limit = 16 * 1024;  // beyond it, the middle of the output is dropped
  double linger_seconds = 0;             // how long the command's descendants may outlive it
  // Sees all captured output, piece by piece, whatever the limit.
  std::function<void(std::string_view)> on_output = {};
};

struct Outcome {
  int exit_code = 0;  // 128 + signal after a signal, as a shell reports it
  int signal = 0;
  bool timed_out = false;
  std::string output;
  double seconds = 0;
  std::vector<int> killed_descendants;  // the process ids of those that had not ended in time

  bool succeeded() const { return exit_code == 0 && !timed_out; }
  // "exit status 1", "signal SIGSEGV (Segmentation fault)" or "the time limit".
  std::string cause() const;
};

// No descendant of the command outlives this call, or this process if it is killed meanwhile. Throws
// InputError if the program cannot be started.
Outcome run(const Invocation& invocation);

// For a tool that has a report to write. From now on a closed pipe or a file size limit only fails a write,
// and SIGINT, SIGTERM and SIGHUP stop the commands that run() runs, and leave the tool to wind up.
void catch_signals();
// The latest of those three that has arrived, or 0.
int interrupted();

}  // namespace accord::support
