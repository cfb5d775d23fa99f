// What a run prints as it goes.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "runner/options.hpp"
#include "runner/report.hpp"

namespace accord::check {

class Console {
 public:
  explicit Console(const Options& options);

  void print_heading(const Report& report);
  // On a terminal, a line that the next output replaces. In a log, a line only after a long silence. Any
  // thread may call it.
  void print_progress(const std::string& what);
  // Skips wait for the summary, where those with one cause share a line.
  void print_row(const Report& report, const Row& row);
  void print_summary(const Report& report);

 private:
  void print(const std::string& text);

  bool quiet_;
  bool on_terminal_;
  std::chrono::duration<double> longest_silence_;
  std::recursive_mutex mutex_;
  std::chrono::steady_clock::time_point last_printed_ = std::chrono::steady_clock::now();
};

}  // namespace accord::check
