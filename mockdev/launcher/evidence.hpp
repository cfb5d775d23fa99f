// Reads what the processes of a run recorded, and proves that nothing is missing from it.
#pragma once

#include <memory>

#include "config/record.hpp"

namespace accord::mock {

struct Process {
  std::unique_ptr<Ledger> ledger;
  std::vector<Finding> findings;
  std::vector<Finding> survey;
  std::vector<std::pair<Finding, Tally>> unended;  // the tallies above 0
  std::string trace;                               // whole lines

  std::string program() const;
};

struct Evidence {
  std::vector<Process> processes;  // in the order in which they loaded the driver
  std::vector<std::string> gaps;   // what is missing, and why
};

Evidence read_evidence(const std::string& folder);

}  // namespace accord::mock
