// Which steps of which programs to run, and the search for the fewest that still fail.
#pragma once

#include <functional>

#include "programs/program.hpp"

namespace accord::check {

// Gives the drawn program of a number.
using ProgramSource = std::function<Program(int)>;

struct Excerpt {
  struct Run {
    int program;
    int begin;
    int end;
  };
  std::vector<Run> runs;
  bool with_threads = true;
  bool with_holds = true;
  bool with_streams = true;

  static Excerpt whole(const ProgramSource& source, int first, int last);
  static Excerpt parse(const std::string& text);
  std::string text() const;

  int steps() const;
  std::vector<Program> programs(const ProgramSource& source) const;
};

// The excerpt has to fail. The search ends when no step can go, or when `has_time` is false.
Excerpt shrink(Excerpt excerpt, const std::function<bool(const Excerpt&)>& fails,
               const std::function<bool()>& has_time);

// The requirement that a shrunk failure most likely breaks.
std::string likely_rule(const Excerpt& excerpt, const std::vector<Program>& drawn,
                        const std::vector<Program>& calls);

}  // namespace accord::check
