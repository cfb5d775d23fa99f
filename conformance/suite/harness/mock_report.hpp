// What accord-mock says of a worker that ran beneath it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace accord::check {

struct MockReport {
  support::Outcome worker;  // how the worker itself ended
  std::vector<std::string> errors;
  std::optional<std::string> lost;  // why there may be errors beyond those
};

// `mock` is how accord-mock ended, which the report has to agree with.
MockReport read_mock_report(const std::string& path, const support::Outcome& mock);

}  // namespace accord::check
