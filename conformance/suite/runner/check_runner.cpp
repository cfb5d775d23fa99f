#include "runner/check_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/rerun.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// What the OpenCL loader, CUDA and HIP each take to mean that there is no device.
void hide_devices(WorkerSetup& setup, const support::TemporaryFolder& empty) {
  setup.environment["OCL_ICD_VENDORS"] = empty.path();
  setup.environment["OCL_ICD_FILENAMES"] = std::nullopt;
  setup.environment["ACCORD_BACKEND"] = std::nullopt;
  setup.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  setup.environment["HIP_VISIBLE_DEVICES"] = "-1";
}

JobResult skipped(const std::string& reason, bool applies) {
  JobResult result;
  result.verdict = Verdict::skip;
  result.applies = applies;
  result.messages = {reason};
  return result;
}

}  // namespace

void CheckRunner::Hangs::add(const std::vector<std::string>& functions) {
  const std::lock_guard lock(mutex_);
  for (const std::string& function : functions) {
    if (++counts_[function] == 3) repeated_.push_back(function);
  }
}

std::string CheckRunner::Hangs::repeated() {
  const std::lock_guard lock(mutex_);
  return support::join(repeated_, ",");
}

const Check& check_of(const Requirement& requirement) {
  return *std::ranges::find(all_checks(), requirement.id, &Check::requirement);
}

CheckRunner::CheckRunner(const Options& options, const Survey& survey, Console& console)
    : options_(options), survey_(survey), console_(console) {
  for (const auto& [name, value] : survey_.platforms.front().setup.environment) {
    if (options.in_process && value) setenv(name.c_str(), value->c_str(), 1);
  }
}

Row CheckRunner::check(const Selected& selected, const std::string& position) {
  const Requirement& requirement = *selected.requirement;
  Row row{requirement.id,        requirement.topic,  requirement.level,
          requirement.statement, requirement.impact, {}};
  const Check& check = check_of(requirement);
  const bool once = check.options.once_on_mock && options_.profiles.empty() && options_.schedules.empty();
  for (const Platform& platform : survey_.platforms) {
    for (const Interface interface : selected.interfaces) {
      const std::optional<std::string> why_not = survey_.why_not(requirement, interface, platform);
      const bool varies = check.options.variants != nullptr && !why_not;
      for (const std::string& variant :
           varies ? check.options.variants(runs_in_full(platform)) : std::vector<std::string>(1)) {
        if (cancelled_ || support::interrupted() != 0) return row;
        Result result{
            {}, interface, requirement.level_on(interface), variant, platform.profile, platform.schedule,
            "", ""};
        const std::string title = fmt::format("{} {} ({})", position, row.id, result.where());
        JobResult& outcome = result;
        outcome = why_not ? skipped(*why_not, false) : run_job(requirement, check, platform, result, title);
        if (result.needs_attention()) {
          result.rerun = rerun_line(options_, row.id, result);
        } else {
          result.output.clear();
        }
        row.results.push_back(std::move(result));
      }
    }
    if (once && std::ranges::any_of(row.results, &Result::applies)) break;
  }
  return row;
}

// More shapes and sizes show the same on every setting of the mock, so only the first one gets them.
bool CheckRunner::runs_in_full(const Platform& platform) const {
  return options_.full && &platform == survey_.platforms.data();
}

JobResult CheckRunner::run_job(const Requirement& requirement, const Check& check, const Platform& platform,
                               const Result& place, const std::string& title) {
  Job job = survey_.job;
  job.check = check.name;
  job.interface = place.interface;
  job.variant = place.variant;
  job.full = runs_in_full(platform);
  job.can_hold_work = !options_.mock || platform.schedule == "lazy";
  console_.print_progress(title);
  if (options_.in_process)
    return check.options.own_process ? skipped("needs a process of its own", true) : run_in_this_process(job);

  WorkerSetup setup = platform.setup;
  setup.time_factor = check.options.time_factor;
  setup.while_running = [&](const std::string& progress) {
    console_.print_progress(title + ": " + progress);
  };
  if (requirement.needs_capability("no-device") && !options_.mock) hide_devices(setup, empty_folder_);
  // Huge pages spare a CPU device most of its page faults. The mock guards single pages.
  if (!options_.mock && std::getenv("GLIBC_TUNABLES") == nullptr)
    setup.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
  if (check.options.measures_heap) setup.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0";
  job.hanging_functions = hangs_.repeated();
  JobResult result = run_in_turn(job, setup, check.options.alone);
  hangs_.add(result.hung_in);
  return result;
}

JobResult CheckRunner::run_in_turn(const Job& job, const WorkerSetup& setup, bool alone) {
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

}  // namespace accord::check
