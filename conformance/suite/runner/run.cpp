#include "runner/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "harness/registry.hpp"
#include "runner/console.hpp"
#include "runner/formats.hpp"
#include "runner/pool.hpp"
#include "runner/survey.hpp"
#include "runner/waivers.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/options.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

std::string rerun_line(const Options& options, const std::string& id, const Platform& platform) {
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
  add(options.strict, {"--strict"});
  add(options.mock, {"--mock", "--profile", platform.profile, "--schedule", platform.schedule});
  add(true, {"--only", id});
  return support::shell_command(words);
}

// What the OpenCL loader, CUDA and HIP each take to mean that there is no device.
void hide_devices(WorkerSetup& setup, const support::TemporaryFolder& empty) {
  setup.environment["OCL_ICD_VENDORS"] = empty.path();
  setup.environment["OCL_ICD_FILENAMES"] = std::nullopt;
  setup.environment["ACCORD_BACKEND"] = std::nullopt;
  setup.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  setup.environment["HIP_VISIBLE_DEVICES"] = "-1";
}

// A function that hangs in most checks would cost hours at the full time limit.
class Hangs {
 public:
  void add(const std::vector<std::string>& functions) {
    const std::lock_guard lock(mutex_);
    for (const std::string& function : std::set(functions.begin(), functions.end())) {
      if (++counts_[function] == 3) repeated_.push_back(function);
    }
  }

  std::string functions() {
    const std::lock_guard lock(mutex_);
    return support::join(repeated_, ",");
  }

 private:
  std::mutex mutex_;
  std::map<std::string, int> counts_;
  std::vector<std::string> repeated_;
};

class Run {
 public:
  explicit Run(const Options& options) : options_(options), survey_(options) {
    for (const auto& [name, value] : survey_.platforms.front().setup.environment) {
      if (options.in_process && value) setenv(name.c_str(), value->c_str(), 1);
    }
  }

  Report empty_report() const {
    Report report;
    report.tool_version = ACCORD_VERSION;
    report.label = survey_.label;
    report.library = survey_.job.library;
    report.backend_version = survey_.version;
    report.device_name = survey_.device_name;
    report.device = options_.device;
    report.seed = options_.seed;
    report.strict = options_.strict;
    report.full = options_.full;
    report.mock = options_.mock;
    report.only = options_.only;
    report.offered = survey_.offered;
    for (const Interface interface : options_.required_interfaces) {
      if (!survey_.offers(interface))
        report.problems.push_back(name_of(interface) + " is required and not offered");
    }
    return report;
  }

  Row check(const Requirement& requirement, std::size_t number, std::size_t total) const {
    Row row{requirement.id,        requirement.topic,  requirement.level,
            requirement.statement, requirement.impact, {}};
    const Check& check = *std::find_if(all_checks().begin(), all_checks().end(),
                                       [&](const Check& c) { return c.requirement == requirement.id; });
    for (const Platform& platform : survey_.platforms) {
      for (const Interface interface : requirement.interfaces) {
        const std::optional<std::string> why_not = survey_.why_not(requirement, interface, platform);
        const bool varies = check.options.variants != nullptr && !why_not;
        for (const std::string& variant :
             varies ? check.options.variants(runs_in_full(platform)) : std::vector<std::string>(1)) {
          Result result{
              {}, interface, requirement.level_on(interface), variant, platform.profile, platform.schedule,
              "", ""};
          print_progress(number, total, fmt::format("{} ({})", row.id, result.where()));
          JobResult& outcome = result;
          outcome = why_not ? skipped(*why_not, false) : run_job(requirement, check, platform, result);
          if (support::interrupted() != 0) return row;
          if (result.needs_attention()) {
            result.rerun = rerun_line(options_, row.id, platform);
          } else {
            result.output.clear();
          }
          row.results.push_back(std::move(result));
        }
      }
    }
    return row;
  }

 private:
  // More shapes and sizes show the same on every setting of the mock, so only the first one gets them.
  bool runs_in_full(const Platform& platform) const {
    return options_.full && &platform == survey_.platforms.data();
  }

  static JobResult skipped(const std::string& reason, bool applies) {
    JobResult result;
    result.verdict = Verdict::skip;
    result.applies = applies;
    result.messages = {reason};
    return result;
  }

  JobResult run_job(const Requirement& requirement, const Check& check, const Platform& platform,
                    const Result& place) const {
    Job job = survey_.job;
    job.check = check.name;
    job.interface = place.interface;
    job.variant = place.variant;
    job.full = runs_in_full(platform);
    job.can_hold_work = !options_.mock || platform.schedule == "lazy";
    if (options_.in_process) {
      return check.options.own_process ? skipped("needs a process of its own", true)
                                       : run_in_this_process(job);
    }
    WorkerSetup setup = platform.setup;
    setup.time_factor = check.options.time_factor;
    if (requirement.needs_capability("no-device") && !options_.mock) hide_devices(setup, empty_folder_);
    job.hanging_functions = hangs_.functions();
    JobResult result = run_in_turn(job, setup, check.options.alone);
    hangs_.add(result.hung_in);
    return result;
  }

  JobResult run_in_turn(const Job& job, const WorkerSetup& setup, bool alone) const {
    // The gate keeps a stream of ordinary checks from starving one that has to run alone.
    std::unique_lock gate(gate_);
    if (alone) {
      const std::unique_lock exclusive(device_);
      return run_in_worker(job, setup);
    }
    const std::shared_lock shared(device_);
    gate.unlock();
    return run_in_worker(job, setup);
  }

  const Options& options_;
  Survey survey_;
  support::TemporaryFolder empty_folder_;
  mutable Hangs hangs_;
  mutable std::mutex gate_;
  mutable std::shared_mutex device_;
};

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

}  // namespace

int check_backend(const Options& options) {
  const auto begin = std::chrono::steady_clock::now();
  const std::vector<const Requirement*> selection = select_requirements(options.only);
  const Waivers waivers = options.waivers.empty() ? Waivers() : Waivers(options.waivers);
  support::require_report_files(
      {{"--json", options.json}, {"--junit", options.junit}, {"--html", options.html}},
      {{"--waivers", options.waivers}, {"--backend", library_path(options.backend)}});
  support::catch_signals();
  if (options.in_process) {
    // There is no worker to kill, so a check that hangs would hold up the end.
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  }

  const Run run(options);
  Report report = run.empty_report();
  print_heading(report);
  std::vector<Row> rows(selection.size());
  const auto check = [&](std::size_t i) { rows[i] = run.check(*selection[i], i + 1, selection.size()); };
  run_in_order(selection.size(), options.jobs, check, [&](std::size_t i) {
    report.interrupted = support::interrupted() != 0;
    if (report.interrupted) return false;
    const std::vector<std::string> stale = waivers.apply(rows[i]);
    // A run on some of the mock's profiles cannot tell that a waiver is needed on none.
    if (options.profiles.empty() && options.schedules.empty()) {
      report.problems.insert(report.problems.end(), stale.begin(), stale.end());
    }
    print_row(report, report.rows.emplace_back(std::move(rows[i])));
    return true;
  });
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  // The files come first, since output blocks if nobody reads it.
  const bool written = write_reports(options, report);
  print_summary(report);
  if (!written) return 2;
  return report.interrupted ? 128 + support::interrupted() : report.exit_code();
}

}  // namespace accord::check
