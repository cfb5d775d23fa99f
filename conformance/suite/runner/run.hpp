#pragma once

#include "runner/options.hpp"

namespace accord::check {

// Checks a backend, prints as it goes, writes the reports, and returns the exit status. Throws InputError.
int check_backend(const Options& options);

}  // namespace accord::check
