// --sweep-faults: fails each call in turn, once and from then on, and sorts what the program does about it.
#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "launcher/campaigns.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

// The faults to try.
std::vector<std::string> targets_of(const Run& baseline, const Request& request) {
  std::set<std::string> first_from_place;
  std::array<std::uint64_t, kMaxCalls> most{};
  std::array<std::uint64_t, kLibraryCalls.size()> most_of_library{};
  const auto larger = [](std::uint64_t a, std::uint64_t b) { return std::max(a, b); };
  for (const Process& process : baseline.processes) {
    for (const Finding& record : process.survey) {
      if (record.id == kCallRecord) first_from_place.insert(record.message);
    }
    std::ranges::transform(most, process.ledger->calls, most.begin(), larger);
    std::ranges::transform(most_of_library, process.ledger->library_calls, most_of_library.begin(), larger);
  }
  std::vector<std::string> targets;
  const auto add = [&](const char* name, std::uint64_t calls) {
    const auto fits = [name](const std::string& pattern) {
      return fnmatch(pattern.c_str(), name, FNM_CASEFOLD) == 0;
    };
    if (!request.swept_calls.empty() && std::ranges::none_of(request.swept_calls, fits)) return;
    for (std::uint64_t nth = 1; nth <= calls; ++nth) {
      const std::string spec = fmt::format("{}:nth={}", name, nth);
      if (!request.fold || first_from_place.contains(spec))
        targets.insert(targets.end(), {spec, spec + ",persist"});
    }
  };
  for (size_t i = 0; i < all_calls().size(); ++i)
    add(all_calls()[i].name, all_calls()[i].failures.empty() ? 0 : most[i]);
  for (size_t i = 0; i < kLibraryCalls.size(); ++i) add(kLibraryCalls[i].name, most_of_library[i]);
  return targets;
}

const FaultUse& swept_fault(const Campaign& trial) {
  return trial.verdict.faults.at(trial.request.settings.faults.size() - 1);
}

// A release that fails leaves its handle, whatever the program does.
bool fails_a_release(const FaultUse& fault) {
  const std::string call = support::lower(fault.spec.substr(0, fault.spec.find(':')));
  constexpr std::array<const char*, 5> kVerbs = {"release", "free", "destroy", "deallocate", "finalize"};
  return std::ranges::any_of(kVerbs,
                             [&call](const char* verb) { return call.find(verb) != std::string::npos; });
}

std::int64_t handles_left(const Run& run) {
  std::int64_t sum = 0;
  for (const Process& process : run.processes) {
    for (const auto& [finding, tally] : process.unended) sum += finding.id == "LEAK" ? tally.count : 0;
  }
  return sum;
}

bool is_wrong(const Campaign& trial) {
  return !trial.run.wrong_output.empty() ||
         std::ranges::count(trial.request.wrong_statuses, trial.run.outcome.exit_code) > 0;
}

// An error in the use of memory or handles. The others follow from the fault, whatever the program does.
bool is_misuse(const MergedFinding& finding, const support::Outcome& outcome) {
  if (finding.level != Level::error) return false;
  // A program that gives up has no use for its results.
  if (finding.id == "DOWNLOAD-NEVER-AWAITED") return outcome.succeeded();
  if (finding.promoted) return finding.id.starts_with("HAZARD");
  return !finding.id.starts_with("WAIT") && finding.id != "FAULT-NEVER-FIRED" &&
         finding.id != "DEVICE-NOT-USED";
}

struct TrialOutcome {
  const char* name;
  const char* finding = nullptr;
  const char* cure = "";
};

TrialOutcome outcome_of(const Campaign& trial, const Run& baseline) {
  const support::Outcome& outcome = trial.run.outcome;
  const FaultUse& fault = swept_fault(trial);
  const auto& findings = trial.verdict.findings;
  if (std::ranges::any_of(findings, is_lost_evidence)) return {"unknown"};
  if (outcome.timed_out || std::ranges::count(findings, "WAIT-NEVER-ENDS", &Finding::id) > 0)
    return {"hang", "SWEEP-HANG",
            "Check this call's result, and do not wait for work that it did not start."};
  if (is_wrong(trial)) {
    return {"wrong result", "SWEEP-WRONG-RESULT",
            "Check this call's result, and repeat its work or give up: the program went on without it."};
  }
  if (outcome.signal != 0 && outcome.signal != SIGABRT)
    return {"crash", "SWEEP-CRASH", "Check this call's result before anything that it returns is used."};
  if (fault.fired == 0) return {"not reached"};
  if (std::ranges::any_of(findings, [&outcome](const MergedFinding& f) { return is_misuse(f, outcome); })) {
    return {
        "hazard", "SWEEP-HAZARD",
        "Check this call's result. On the error path, wait for pending work, and release each handle once."};
  }
  if (!outcome.succeeded()) return {"clean abort"};
  const std::int64_t unavoidable = fails_a_release(fault) ? fault.fired : 0;
  if (handles_left(trial.run) <= handles_left(baseline) + unavoidable) return {"handled"};
  return {"leak", "SWEEP-LEAK", "On this call's error path, release what the steps before it had taken."};
}

std::string ending_of(const Run& run) {
  return (run.wrong_output.empty() ? "" : "prints \"" + run.wrong_output + "\" and ") + "ends with " +
         run.outcome.cause();
}

MergedFinding finding_for(const Campaign& trial, const TrialOutcome& outcome) {
  Finding finding{.id = outcome.finding,
                  .message = fmt::format("after the fault {}, the command {}",
                                         trial.request.settings.faults.back(), ending_of(trial.run)),
                  .cure = outcome.cure};
  if (finding.id == "SWEEP-LEAK") finding.level = Level::warning;
  if (const auto& firing = swept_fault(trial).firing) finding.steps = {*firing};
  for (const Finding& cause : trial.verdict.findings) {
    const std::string origin = cause.steps.empty() ? "" : cause.steps[0].origin;
    finding.details.push_back(cause.id + ": " + cause.message + (origin.empty() ? "" : ", from " + origin));
  }
  return {finding, "", trial.request.replay()};
}

}  // namespace

Campaign sweep_faults(const Request& request) {
  Campaign baseline = run_once(one_of_many(request));
  // Outcomes mean nothing unless the command is good without a fault.
  if (is_wrong(baseline)) {
    const Finding wrong{.id = "SWEEP-WRONG-RESULT",
                        .message = "without any fault, the command " + ending_of(baseline.run),
                        .cure = "Mend that first, or choose a status or text that a good run never has."};
    baseline.verdict = judge(baseline.request, baseline.run, {{wrong, "", baseline.request.replay()}});
    return baseline;
  }
  if (!baseline.run.outcome.succeeded() || baseline.verdict.failed()) return baseline;

  const std::vector<std::string> targets = targets_of(baseline.run, request);
  if (targets.empty() && !request.swept_calls.empty())
    throw support::InputError("--sweep-only: the command makes no such call, so the sweep would say nothing");
  std::vector<MergedFinding> findings;
  std::vector<SweepResult> results;
  for (const std::string& spec : targets) {
    Request trial_request = one_of_many(request);
    trial_request.survey = false;
    trial_request.trace_file.clear();
    trial_request.timeout = time_limit(request, baseline.run);
    trial_request.faults.push_back(spec);
    trial_request.settings.faults.push_back(spec);
    const Campaign trial = run_once(trial_request);
    if (support::interrupted() != 0) break;
    const TrialOutcome outcome = outcome_of(trial, baseline.run);
    results.push_back({spec, outcome.name, swept_fault(trial).place});
    if (outcome.finding != nullptr) findings.push_back(finding_for(trial, outcome));
    std::ranges::copy_if(trial.verdict.findings, std::back_inserter(findings), is_lost_evidence);
    if (request.quiet) continue;
    const std::string& place = results.back().place;
    support::print_error(fmt::format("accord-mock: fault {} of {}, {}: {}{}\n", results.size(),
                                     targets.size(), spec, outcome.name,
                                     place.empty() ? "" : "; it failed " + place));
  }
  baseline.verdict = judge(baseline.request, baseline.run, findings);
  baseline.verdict.sweep = std::move(results);
  return baseline;
}

}  // namespace accord::mock
