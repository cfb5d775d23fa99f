#pragma once

#include "runner/options.hpp"
#include "runner/report.hpp"

namespace accord::check {

// Writes the files that the options ask for. Returns whether all could be written.
bool write_reports(const Options& options, const Report& report);

// Checks a backend, prints as it goes, writes the reports, and returns the exit status. Throws InputError.
int check_backend(const Options& options);

}  // namespace accord::check
