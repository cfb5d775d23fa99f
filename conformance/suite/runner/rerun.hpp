// Seeing a failure again.
#pragma once

#include <functional>
#include <string>

#include "runner/options.hpp"
#include "runner/report.hpp"

namespace accord::check {

// The command that repeats one result of a requirement.
std::string rerun_line(const Options& options, const std::string& id, const Result& result);

// Narrows the options to the requirements that failed or lacked a verdict in the report, and takes from it
// the settings whose flags were not `given`. Returns false if a conformant report leaves nothing to run, and
// throws InputError if another does.
bool narrow_to_failed(Options& options, const Report& report, const std::function<bool(const char*)>& given);

}  // namespace accord::check
