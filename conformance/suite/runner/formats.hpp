// A report as a file.
#pragma once

#include <string>
#include <vector>

#include "runner/report.hpp"

namespace accord::check {

std::string as_json(const Report& report);
std::string as_junit(const Report& report);
std::string as_html(const Report& report);

// Throws InputError, with the file's name.
Report load_report(const std::string& path);

// Several reports side by side: the requirements on which any of them did not pass, or all.
struct Comparison {
  Comparison(const std::vector<Report>& reports, bool all_rows);

  std::vector<std::vector<std::string>> table;  // the first row is the header
};

std::string as_markdown(const Comparison& comparison);
std::string as_html(const Comparison& comparison);

}  // namespace accord::check
