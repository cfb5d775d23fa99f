// Fails each write of a tool in turn. Link the target accord_failing_writes to use this.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>

#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::support {

enum class WriteFailure { once, from_then_on, cut_short_and_from_then_on };

// Runs the command once for each step by which it and its descendants save something under `folder`: an
// open, write, close, rename, allocation or new folder. That step fails, and `judge` gets the outcome.
// TMPDIR is `folder`, and reports belong there too, by their full paths. Returns the number of steps.
template <class Judge>
long fail_each_write(Invocation invocation, const std::string& folder, WriteFailure failure, Judge judge) {
  const TemporaryFolder own;
  const std::string counter = own.file("counter");
  const char* mode = failure == WriteFailure::once           ? "once"
                     : failure == WriteFailure::from_then_on ? "rest"
                                                             : "short";
  invocation.environment.insert({{"LD_PRELOAD", ACCORD_FAILING_WRITES},
                                 {"ASAN_OPTIONS", "verify_asan_link_order=0"},
                                 {"TMPDIR", folder},
                                 {"FAILING_WRITES_FOLDER", std::filesystem::canonical(folder)},
                                 {"FAILING_WRITES_COUNTER", counter},
                                 {"FAILING_WRITES_MODE", mode}});
  for (long step = 1;; ++step) {
    SCOPED_TRACE("step " + std::to_string(step) + " fails: " + mode);
    long steps = 0;
    write_file(counter, std::string(sizeof steps, '\0'));
    invocation.environment["FAILING_WRITES_STEP"] = std::to_string(step);
    const Outcome outcome = run(invocation);
    read_file(counter, sizeof steps).copy(reinterpret_cast<char*>(&steps), sizeof steps);
    if (steps < step) return step - 1;
    judge(outcome);
  }
}

}  // namespace accord::support
