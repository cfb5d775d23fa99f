// What a run prints as it goes.
#pragma once

#include <string>

#include "runner/report.hpp"

namespace accord::check {

void print_heading(const Report& report);
// On a terminal, shows what is running on a line that the next output replaces.
void print_progress(std::size_t number, std::size_t total, const std::string& what);
void print_row(const Report& report, const Row& row);
void print_summary(const Report& report);

}  // namespace accord::check
