// --sweep-faults: fails each call in turn, once and from then on, and sorts what the program does about it.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "launcher/campaigns.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

// The faults to try, with the place of the call where the survey knows it.
using Targets = std::vector<std::pair<std::string, const Finding*>>;

Targets targets_of(const Run& baseline, bool fold) {
  std::map<std::string, const Finding*> first_from_place;
  std::array<std::uint64_t, kMaxCalls> most{};
  for (const Process& process : baseline.processes) {
    for (const Finding& record : process.survey) {
      if (record.id == kCallRecord) first_from_place.emplace(record.message, &record);
    }
    for (size_t i = 0; i < all_calls().size(); ++i) most[i] = std::max(most[i], process.ledger->calls[i]);
  }
  Targets targets;
  for (size_t i = 0; i < all_calls().size(); ++i) {
    for (std::uint64_t nth = 1; nth <= most[i] && !all_calls()[i].failures.empty(); ++nth) {
      const std::string spec = fmt::format("{}:nth={}", all_calls()[i].name, nth);
      const auto record = first_from_place.find(spec);
      const Finding* place = record != first_from_place.end() ? record->second : nullptr;
      if (fold && place == nullptr) continue;
      targets.emplace_back(spec, place);
      targets.emplace_back(spec + ",persist", place);
    }
  }
  return targets;
}

std::uint64_t handles_left(const Run& run) {
  std::uint64_t sum = 0;
  for (const Process& process : run.processes) {
    for (const Counters& counters : process.ledger->devices) {
      for (int kind = ACCORD_MOCK_CONTEXTS; kind <= ACCORD_MOCK_KERNELS; ++kind) sum += counters[kind];
    }
  }
  return sum;
}

std::string outcome_of(const Campaign& trial, const Run& baseline) {
  const support::Outcome& outcome = trial.run.outcome;
  const FaultUse& fault = trial.verdict.faults.at(trial.request.settings.faults.size() - 1);
  const auto& findings = trial.verdict.findings;
  const auto found = [&findings](auto wanted) {
    return std::any_of(findings.begin(), findings.end(),
                       [&](const Finding& f) { return f.level == Level::error && wanted(f.id); });
  };
  if (outcome.timed_out || found([](const std::string& id) { return id == "WAIT-NEVER-ENDS"; }))
    return "hang";
  if (outcome.signal != 0 && outcome.signal != SIGABRT) return "crash";
  if (fault.fired == 0) return "not reached";
  if (found([](const std::string& id) { return id.starts_with("HAZARD") || id == "USE-AFTER-RELEASE"; }))
    return "hazard";
  if (!outcome.succeeded()) return "clean abort";
  // A release that fails leaves its handle, whatever the program does.
  const std::uint64_t unavoidable = fault.spec.starts_with("clRelease") ? fault.fired : 0;
  return handles_left(trial.run) > handles_left(baseline) + unavoidable ? "leak" : "handled";
}

std::optional<MergedFinding> finding_for(const Campaign& trial, const std::string& outcome,
                                         const Finding* place) {
  if (outcome != "crash" && outcome != "hang" && outcome != "leak" && outcome != "hazard")
    return std::nullopt;
  Finding finding{.id = "SWEEP-" + support::upper(outcome),
                  .level = outcome == "leak" ? Level::warning : Level::error,
                  .message = fmt::format("after the fault {}, the command ends with {}",
                                         trial.request.settings.faults.back(), trial.run.outcome.cause()),
                  .cure = "Check this call's result, and release what the failed step had taken."};
  if (place != nullptr) finding.steps = place->steps;
  for (const Finding& cause : trial.verdict.findings)
    finding.details.push_back(cause.id + ": " + cause.message);
  return MergedFinding{finding, "", trial.request.replay()};
}

}  // namespace

Campaign sweep_faults(const Request& request) {
  Campaign baseline = run_once(one_of_many(request));
  // Outcomes mean nothing unless the command is good without a fault.
  if (!baseline.run.outcome.succeeded() || baseline.verdict.failed()) return baseline;

  const Targets targets = targets_of(baseline.run, request.fold);
  std::vector<MergedFinding> findings;
  std::vector<SweepResult> results;
  for (const auto& [spec, place] : targets) {
    Request trial_request = one_of_many(request);
    trial_request.survey = false;
    trial_request.timeout = time_limit(request, baseline.run);
    trial_request.faults.push_back(spec);
    trial_request.settings.faults.push_back(spec);
    const Campaign trial = run_once(trial_request);
    if (support::interrupted() != 0) break;
    results.push_back({spec, outcome_of(trial, baseline.run)});
    if (const auto finding = finding_for(trial, results.back().outcome, place)) findings.push_back(*finding);
    if (request.quiet) continue;
    fmt::print(stderr, "accord-mock: fault {} of {}, {}: {}\n", results.size(), targets.size(), spec,
               results.back().outcome);
  }
  baseline.verdict = judge(baseline.request, baseline.run, findings);
  baseline.verdict.sweep = std::move(results);
  return baseline;
}

}  // namespace accord::mock
