// One run of the command on the mock, and all that its processes left behind.
#pragma once

#include "launcher/evidence.hpp"
#include "launcher/request.hpp"
#include "support/process.hpp"

namespace accord::mock {

struct Run : Evidence {
  support::Outcome outcome;
  std::string wrong_output = {};  // the text of --wrong-output that the command printed, if any
};

// Throws InputError if the command cannot be started.
Run run_on_mock(const Request& request);

}  // namespace accord::mock
