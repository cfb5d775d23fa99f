// One run of the command on the mock, and all that its processes left behind.
#pragma once

#include <memory>

#include "config/record.hpp"
#include "launcher/request.hpp"
#include "support/process.hpp"

namespace accord::mock {

struct Process {
  std::unique_ptr<Ledger> ledger;
  std::vector<Finding> findings;
  std::vector<Finding> survey;
  std::string trace;

  std::string program() const;
};

struct Run {
  support::Outcome outcome;
  std::vector<Process> processes;  // in the order in which they loaded the driver
};

// Throws InputError if the command cannot be started.
Run run_on_mock(const Request& request);

}  // namespace accord::mock
