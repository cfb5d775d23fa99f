// Chooses the engine for each launch, and hands what it saw to the checkers. For use in a command's effect.
#pragma once

#include "checkers/kernel_findings.hpp"

namespace accord::mock {

const exact::Compiler& kernel_compiler();

// A kernel of a built program, as the exact engine knows it.
struct ExactKernel {
  std::function<exact::Module()> compile;  // called once, when first needed
  std::function<std::string(unsigned)> source_line = {};
  bool sole_engine = false;  // no other can run it

  std::optional<exact::Module> module = {};
  std::uint64_t spent = 0;  // of its budget
  bool strayed = false;
  bool known_to_need_step = false;  // which is a habit of the whole kernel, and worth one warning
};

// For a pointer that may reach these bytes of the storage.
exact::View view_of(const Command& command, const Storage& storage, const std::byte* start, std::size_t size,
                    bool read_only);

// Nothing if the launch is left to run_fast, or if `sole_engine` is set and the module has a problem or
// must be compiled in step.
// `describe` need not fill in the poison and the budget.
std::optional<exact::Result> run_exactly(Command& command, ExactKernel& kernel, const KernelWords& words,
                                         const std::function<exact::Launch()>& describe);
// Calls `run` under the checks that need no engine.
void run_fast(Command& command, const std::function<void()>& run);

}  // namespace accord::mock
