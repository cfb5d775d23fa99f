// Puts what the exact engine found in a launch into the program's words.
#pragma once

#include "checkers/command_summary.hpp"

namespace accord::mock {

// A language's names for things.
struct KernelWords {
  const char* item;
  const char* group;
  const char* local_memory;
  const char* constant_memory;
};

// `source_line` gives a line of the text that the program passed, which no file has; it may be empty.
Finding finding_for(const exact::Defect& defect, const CommandSummary& launch, unsigned dimensions,
                    const KernelWords& words, const std::function<std::string(unsigned)>& source_line);

}  // namespace accord::mock
