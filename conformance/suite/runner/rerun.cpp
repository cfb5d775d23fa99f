#include "runner/rerun.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runner/selection.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// The mock's profiles or schedules on which something went wrong. They keep the order of the run, since
// --full does more on the first.
std::vector<std::string> failing_settings(const Report& report, std::string Result::*setting) {
  std::vector<std::string> settings;
  std::set<std::string> failing;
  std::set<std::string> seen;
  for (const Row& row : report.rows) {
    for (const Result& result : row.results) {
      if (seen.insert(result.*setting).second) settings.push_back(result.*setting);
      if (row.needs_attention() && result.needs_attention()) failing.insert(result.*setting);
    }
  }
  std::erase_if(settings, [&](const std::string& name) { return name.empty() || !failing.contains(name); });
  return settings;
}

void take_settings(Options& options, const Report& report, const std::function<bool(const char*)>& given) {
  if (!given("--backend")) {
    options.backend = report.driver.empty() ? report.library : report.driver;
    if (!given("--label")) options.label = report.label;
  }
  if (!given("--device")) options.device = report.device;
  if (!given("--seed")) options.seed = report.seed;
  options.strict = options.strict || report.strict;
  options.full = options.full || report.full;
  if (!given("--quick") && !given("--soak") && !given("--replay") && !given("--full"))
    std::tie(options.quick, options.soak_minutes, options.recording) =
        std::tie(report.quick, report.soak_minutes, report.recording);
  options.mock = options.mock || report.mock;
  if (options.mock && options.in_process)
    throw support::InputError("--in-process cannot repeat a run on the mock device");
  if (!given("--profile")) options.profiles = failing_settings(report, &Result::profile);
  if (!given("--schedule")) options.schedules = failing_settings(report, &Result::schedule);
}

}  // namespace

std::string rerun_line(const Options& options, const std::string& id, const Result& result) {
  const Options defaults;
  std::vector<std::string> words = {options.program};
  const auto add = [&](bool wanted, std::initializer_list<std::string> more) {
    if (wanted) words.insert(words.end(), more);
  };
  add(!options.backend.empty(), {"--backend", options.backend});
  add(options.device != defaults.device, {"--device", std::to_string(options.device)});
  add(options.seed != defaults.seed, {"--seed", std::to_string(options.seed)});
  add(options.timeout != defaults.timeout, {"--timeout", fmt::format("{}", options.timeout)});
  add(options.full, {"--full"});
  add(options.quick, {"--quick"});
  add(options.soak_minutes > 0, {"--soak", fmt::format("{}", options.soak_minutes)});
  add(!options.recording.empty(), {"--replay", options.recording});
  add(options.strict, {"--strict"});
  add(options.mock, {"--mock", "--profile", result.profile, "--schedule", result.schedule});
  add(true, {"--only", id});
  return support::shell_command(words);
}

bool narrow_to_failed(Options& options, const Report& report, const std::function<bool(const char*)>& given) {
  std::set<std::string> failed;
  for (const Row& row : report.rows) {
    if (row.needs_attention()) failed.insert(find_requirement(row.id).id);
  }
  if (failed.empty() && report.standing() == Standing::conformant) return false;
  if (failed.empty()) {
    throw support::InputError(fmt::format("--rerun-failed: the report is {}, but no requirement failed in it",
                                          report.standing_text()));
  }
  // An interface that --only leaves out stays out.
  std::vector<std::string> only;
  std::set<Interface> interfaces;
  for (const Selected& selected : select_requirements(options.only)) {
    interfaces.insert(selected.interfaces.begin(), selected.interfaces.end());
    if (failed.contains(selected.requirement->id)) only.push_back(selected.requirement->id);
  }
  if (only.empty())
    throw support::InputError("--only leaves out every requirement that failed in the report");
  for (std::size_t i = 0; i < kInterfaceNames.size() && !options.only.empty(); ++i) {
    if (!interfaces.contains(static_cast<Interface>(i))) only.push_back("!" + kInterfaceNames[i]);
  }
  options.only = only;
  take_settings(options, report, given);
  return true;
}

}  // namespace accord::check
