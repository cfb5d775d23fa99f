#include <fmt/format.h>
#include <sys/resource.h>

#include <csignal>

#include "launcher/campaigns.hpp"
#include "launcher/reports.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

constexpr int kBadUsage = 2;
constexpr int kFoundSomething = 3;

// So that whoever started accord-mock sees what it would have seen without it.
void die_of(int signal) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// One report that cannot be written does not cost the others.
template <class Content>
bool save_report(const std::string& path, Content content) {
  try {
    if (!path.empty()) support::write_file(path, content());
    return true;
  } catch (const support::InputError& error) {
    support::print_error(fmt::format("accord-mock: {}\n", error.what()));
    return false;
  }
}

int run_request(const Request& asked) {
  support::catch_signals();
  const Campaign campaign = asked.explore > 0 ? explore_schedules(asked)
                            : asked.sweep     ? sweep_faults(asked)
                                              : run_once(asked);
  const Request& request = campaign.request;
  const Run& run = campaign.run;
  const Verdict& verdict = campaign.verdict;
  const bool json = save_report(request.json_file, [&] { return json_report(request, run, verdict); });
  const bool junit = save_report(request.junit_file, [&] { return junit_report(request, run, verdict); });
  const bool trace = save_report(request.trace_file, [&] { return trace_report(run); });
  const bool sarif = save_report(request.sarif_file, [&] { return sarif_report(request, verdict); });
  // Last, since whoever reads stderr may never take it.
  support::print_error(terminal_report(request, run, verdict));
  // A campaign that was cut short must not look like one that passed.
  if (request.capture && support::interrupted() != 0) die_of(support::interrupted());
  if (verdict.failed()) return kFoundSomething;
  if (!json || !junit || !trace || !sarif) return kBadUsage;
  if (run.outcome.signal != 0) die_of(run.outcome.signal);
  return run.outcome.exit_code;
}

}  // namespace
}  // namespace accord::mock

int main(int argc, char** argv) {
  try {
    const auto request = accord::mock::parse_request(argc, argv);
    return request ? accord::mock::run_request(*request) : 0;
  } catch (const std::exception& error) {
    accord::support::print_error(fmt::format("accord-mock: {}\n", accord::support::one_line(error.what())));
    return accord::mock::kBadUsage;
  }
}
