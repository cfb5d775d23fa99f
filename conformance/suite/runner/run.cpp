#include "runner/run.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "programs/recording.hpp"
#include "runner/check_runner.hpp"
#include "runner/formats.hpp"
#include "runner/pool.hpp"
#include "runner/waivers.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/options.hpp"
#include "support/process.hpp"

namespace accord::check {
namespace {

Report empty_report(const Options& options, const Survey& survey) {
  Report report;
  report.tool_version = ACCORD_VERSION;
  report.label = survey.label;
  report.library = survey.job.library;
  report.driver = survey.driver;
  report.backend_version = survey.version;
  report.device_name = survey.device_name;
  report.device = options.device;
  report.seed = options.seed;
  report.strict = options.strict;
  report.full = options.full;
  report.mock = options.mock;
  report.quick = options.quick;
  report.soak_minutes = options.soak_minutes;
  report.recording = options.recording;
  report.only = options.only;
  report.offered = survey.offered;
  report.missing = survey.missing;
  for (const Interface interface : options.required_interfaces) {
    if (!survey.offers(interface))
      report.problems.push_back(name_of(interface) + " is required and not offered");
  }
  return report;
}

// --quick, --soak and --replay each have their own few checks, of which --only may choose.
std::vector<Selected> select_for_mode(const Options& options) {
  std::vector<Selected> selection = select_requirements(options.only);
  std::erase_if(selection, [&](const Selected& selected) {
    const CheckOptions& check = check_of(*selected.requirement).options;
    return (options.quick && !check.quick) || (options.soak_minutes > 0 && !check.soaks) ||
           (!options.recording.empty() && !check.replays);
  });
  if (selection.empty())
    throw support::InputError("--only names none of the checks of --quick, --soak or --replay");
  return selection;
}

double soak_seconds_each(const Options& options, const std::vector<Selected>& selection,
                         const Survey& survey) {
  double jobs = 0;
  for (const Selected& selected : selection) {
    for (const Platform& platform : survey.platforms) {
      for (const Interface interface : selected.interfaces)
        jobs += survey.why_not(*selected.requirement, interface, platform) ? 0 : 1;
    }
  }
  return 60 * options.soak_minutes / std::max(jobs, 1.0);
}

// A soak divides its time among checks that run in turn.
int jobs_for(const Options& options) {
  if (options.jobs > 0) return options.jobs;
  cpu_set_t cores;
  if (options.in_process || options.soak_minutes > 0 || sched_getaffinity(0, sizeof cores, &cores) != 0)
    return 1;
  return std::min(CPU_COUNT(&cores), 4);
}

// "Not offered" says all there is to say of them.
void drop_absent_add_ons(std::vector<Selected>& selection, const Survey& survey) {
  const auto is_absent = [&](Interface interface) {
    return is_add_on(interface) && !survey.offers(interface);
  };
  std::erase_if(selection, [&](const Selected& selected) {
    return selected.by_default && std::ranges::all_of(selected.requirement->interfaces, is_absent);
  });
}

}  // namespace

// One unwritable file does not cost the others.
bool write_reports(const Options& options, const Report& report) {
  using Format = std::string (*)(const Report&);
  bool written = true;
  for (const auto& [path, format] : {std::pair<std::string, Format>{options.json, as_json},
                                     {options.junit, as_junit},
                                     {options.html, as_html}}) {
    try {
      if (!path.empty()) support::write_file(path, format(report));
    } catch (const support::InputError& error) {
      support::print_error(fmt::format("accord-check: {}\n", error.what()));
      written = false;
    }
  }
  return written;
}

int check_backend(const Options& options) {
  const auto begin = std::chrono::steady_clock::now();
  std::vector<Selected> selection = select_for_mode(options);
  // A damaged file is bad usage, and no verdict on the backend.
  if (!options.recording.empty()) load_recording(options.recording);
  const Waivers waivers = options.waivers.empty() ? Waivers() : Waivers(options.waivers);
  support::require_report_files(
      {{"--json", options.json}, {"--junit", options.junit}, {"--html", options.html}},
      {{"--waivers", options.waivers},
       {"--replay", options.recording},
       {"--backend", library_path(options.backend)}});
  support::catch_signals();
  if (options.in_process) {
    // There is no worker to kill, so a check that hangs would hold up the end.
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  }

  Survey survey(options);
  drop_absent_add_ons(selection, survey);
  survey.job.soak_seconds = soak_seconds_each(options, selection, survey);
  Console console(options);
  CheckRunner runner(options, survey, console);
  Report report = empty_report(options, survey);
  console.print_heading(report);
  std::vector<Row> rows(selection.size());
  const auto check = [&](std::size_t i) {
    rows[i] = runner.check(selection[i], fmt::format("[{}/{}]", i + 1, selection.size()));
  };
  run_in_order(selection.size(), jobs_for(options), check, [&](std::size_t i) {
    report.interrupted = support::interrupted() != 0;
    if (report.interrupted) return false;
    const std::vector<std::string> stale = waivers.apply(rows[i]);
    // A run on some of the profiles or interfaces cannot tell that a waiver is needed on none.
    if (!options.quick && options.recording.empty() && options.profiles.empty() &&
        options.schedules.empty() && selection[i].interfaces == selection[i].requirement->interfaces) {
      report.problems.insert(report.problems.end(), stale.begin(), stale.end());
    }
    const Row& row = report.rows.emplace_back(std::move(rows[i]));
    console.print_row(report, row);
    report.stopped_early = options.fail_fast && report.fails(row) && i + 1 < selection.size();
    if (report.stopped_early) runner.cancel();
    return !report.stopped_early;
  });
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  // The files come first, since output blocks if nobody reads it.
  const bool written = write_reports(options, report);
  console.print_summary(report);
  if (!written) return 2;
  return report.interrupted ? 128 + support::interrupted() : report.exit_code();
}

}  // namespace accord::check
