#pragma once

#include "launcher/verdict.hpp"

namespace accord::mock {

std::string terminal_report(const Request& request, const Run& run, const Verdict& verdict);
std::string json_report(const Request& request, const Run& run, const Verdict& verdict);
std::string junit_report(const Request& request, const Run& run, const Verdict& verdict);
std::string sarif_report(const Request& request, const Verdict& verdict);
std::string trace_report(const Run& run);

}  // namespace accord::mock
