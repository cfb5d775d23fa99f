#include "launcher/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "launcher/leaks.hpp"
#include "launcher/missing_waits.hpp"
#include "launcher/symbols.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {
namespace {

class RepeatCounter {
 public:
  explicit RepeatCounter(std::vector<MergedFinding>& findings) : findings_(findings) {}

  void add(const MergedFinding& finding) {
    const auto [known, fresh] = positions_.emplace(finding.identity(), findings_.size());
    if (fresh) {
      findings_.push_back(finding);
    } else {
      MergedFinding& first = findings_[known->second];
      first.count += finding.count;
      first.occurrences.insert(first.occurrences.end(), finding.occurrences.begin(),
                               finding.occurrences.end());
    }
  }

 private:
  std::vector<MergedFinding>& findings_;
  std::map<std::string, size_t> positions_;
};

Finding unused_finding(const Suppression& suppression) {
  const size_t colon = suppression.place.rfind(':');
  return {.id = "UNUSED-SUPPRESSION",
          .level = Level::warning,
          .message = "the suppression at " + suppression.place + " matched nothing",
          .cure = "Remove it if its cause has been mended, or add optional = true if only some runs need it.",
          .steps = {{.role = "entry",
                     .what = suppression.id,
                     .call = "",
                     .frames = {},
                     .origin = suppression.place,
                     .file = suppression.place.substr(0, colon),
                     .line = std::stoi(suppression.place.substr(colon + 1))}}};
}

bool was_killed(const Process& process, const Run& run) {
  return std::ranges::count(run.outcome.killed_descendants, process.ledger->process_id) > 0;
}

void suppress_findings(Verdict& verdict, const Request& request) {
  for (const Suppression& suppression : request.suppressions) {
    const auto covers = [&suppression](const Finding& finding) { return suppression.covers(finding); };
    const auto rest = std::stable_partition(verdict.findings.begin(), verdict.findings.end(), covers);
    for (auto finding = verdict.findings.begin(); finding != rest; ++finding) {
      verdict.suppressed.emplace_back(*finding).reason = suppression.reason;
    }
    verdict.findings.erase(verdict.findings.begin(), rest);
  }
  for (const Suppression& suppression : request.suppressions) {
    const auto covers = [&suppression](const Finding& finding) { return suppression.covers(finding); };
    if (suppression.optional || std::ranges::any_of(verdict.suppressed, covers)) continue;
    verdict.findings.push_back({unused_finding(suppression), "", request.replay()});
  }
}

// Each says that the run cannot be taken for a pass.
std::vector<Finding> lost_evidence(const Run& run) {
  std::vector<Finding> findings;
  if (!run.gaps.empty()) {
    findings.push_back({.id = "RECORD-INCOMPLETE",
                        .message = "a part of the run's record is missing, so findings may be too",
                        .details = run.gaps,
                        .cure = "Set TMPDIR to a folder that has room, and that the command leaves alone."});
  }
  for (const Process& process : run.processes) {
    // A command that fails or is stopped need not wait for its children.
    if (run.outcome.succeeded() && was_killed(process, run)) {
      findings.push_back(
          {.id = "RECORD-INCOMPLETE",
           .message = process.program() + " was still running after the command, and was killed",
           .cure = "Have the command wait for the programs that it starts."});
    }
    const auto [warnings, errors] = process.ledger->dropped_findings;
    if (warnings + errors == 0) continue;
    findings.push_back({.id = "RECORD-INCOMPLETE",
                        .level = errors > 0 ? Level::error : Level::warning,
                        .message = fmt::format("{} had {} errors and {} warnings more than are kept",
                                               process.program(), errors, warnings),
                        .cure = "Mend the findings that were kept, or run a smaller case."});
  }
  return findings;
}

void add_figures(Verdict& verdict, const Ledger& ledger) {
  verdict.virtual_time = std::max(verdict.virtual_time, ledger.clock);
  verdict.idle_runs += ledger.idle_runs;
  for (size_t i = 0; i < all_calls().size(); ++i) verdict.calls[i] += ledger.calls[i];
  for (size_t i = 0; i < kLibraryCalls.size(); ++i) verdict.library_calls[i] += ledger.library_calls[i];
  for (size_t device = 0; device < verdict.devices.size(); ++device) {
    for (size_t i = 0; i < verdict.devices[device].size(); ++i) {
      std::uint64_t& value = verdict.devices[device][i];
      const bool peak = i == ACCORD_MOCK_PEAK_DEVICE_BYTES || i == ACCORD_MOCK_PEAK_HOST_BYTES;
      value = peak ? std::max(value, ledger.devices[device][i]) : value + ledger.devices[device][i];
    }
  }
}

void add_launches(Verdict& verdict, const Process& process) {
  for (const auto& [record, tally] : process.unended) {
    if (record.id != kLaunchRecord) continue;
    const std::string& reason = record.details.at(0);
    (reason.empty() ? verdict.exact_launches : verdict.other_launches[reason][record.message]) += tally.count;
  }
}

// A scenario's faults fill the first records of every process, and it is enough that one process fires them.
void add_fault_uses(Verdict& verdict, const Ledger& ledger, size_t from_scenario) {
  for (size_t slot = 0; slot < ledger.faults.size(); ++slot) {
    const FaultRecord& record = ledger.faults[slot];
    if (record.origin == FaultRecord::Origin::unused) continue;
    if (slot >= from_scenario)
      verdict.faults.push_back({{record.text.data(), strnlen(record.text.data(), kMaxFaultText)}});
    FaultUse& use = slot < from_scenario ? verdict.faults[slot] : verdict.faults.back();
    use.matches += record.matches;
    use.fired += record.fired;
  }
}

void add_firings(Verdict& verdict, const Process& process) {
  for (const Finding& record : process.survey) {
    const auto use = std::ranges::find(verdict.faults, record.message, &FaultUse::spec);
    if (record.id != kFiringRecord || use == verdict.faults.end() || use->firing) continue;
    use->firing = record.steps.at(0);
    Finding known = record;
    look_up_frames(known);
    use->place = known.steps[0].call + ", from " + known.steps[0].origin;
  }
}

Finding never_fired(const FaultUse& use, const Verdict& verdict) {
  const bool unannounced =
      parse_fault(use.spec).kind == FaultKind::library_call && std::ranges::max(verdict.library_calls) == 0;
  return {
      .id = "FAULT-NEVER-FIRED",
      .message =
          fmt::format("the fault {} never fired; occasions that matched it: {}", use.spec, use.matches),
      .cure = unannounced
                  ? "No library announced its calls through accord/annotations.h. Fail the driver's instead."
                  : "The run says nothing about this failure. Choose an occasion that the program reaches."};
}

void put_errors_first(std::vector<MergedFinding>& findings) {
  std::stable_partition(findings.begin(), findings.end(),
                        [](const Finding& finding) { return finding.level == Level::error; });
}

void promote_warnings(std::vector<MergedFinding>& findings, const std::vector<std::string>& kinds) {
  const auto asked = [&kinds](const char* kind) { return std::ranges::count(kinds, kind) > 0; };
  for (MergedFinding& finding : findings) {
    finding.promoted = finding.level == Level::warning &&
                       (asked("warning") || (finding.id.ends_with("LEAK") && asked("leak")));
    if (finding.promoted) finding.level = Level::error;
  }
  put_errors_first(findings);
}

}  // namespace

Verdict judge(const Request& request, const Run& run, const std::vector<MergedFinding>& more) {
  Verdict verdict;
  RepeatCounter by_address(verdict.findings);
  const std::string replay = request.replay();
  const auto merge = [&](const Finding& finding, const std::string& program) {
    by_address.add({finding, program, replay});
  };
  for (const MergedFinding& finding : more) {
    if (!is_lost_evidence(finding)) by_address.add(finding);
  }
  verdict.devices.resize(request.settings.device.count);
  for (const std::string& spec : request.settings.faults) verdict.faults.push_back({spec});
  for (const Process& process : run.processes) {
    for (const Finding& finding : process.findings) {
      MergedFinding merged{finding, process.program(), replay};
      if (const auto sides = unordered_sides(finding, &process - run.processes.data()))
        merged.occurrences = {*sides};
      by_address.add(merged);
    }
    // A program that was killed had no chance to end anything.
    if (run.outcome.signal == 0 && !was_killed(process, run)) {
      for (const Finding& leak : leaks_of(process, request.suppressions)) merge(leak, process.program());
      for (const auto& [finding, tally] : process.unended) {
        if (finding.id != "LEAK" && finding.id != kLaunchRecord)
          by_address.add({finding, process.program(), replay, std::uint64_t(tally.count)});
      }
    }
    add_figures(verdict, *process.ledger);
    add_launches(verdict, process);
    add_fault_uses(verdict, *process.ledger, request.settings.faults.size());
    add_firings(verdict, process);
  }
  if (run.processes.empty() && run.gaps.empty()) {
    merge({.id = "DEVICE-NOT-USED",
           .message = "no process loaded the mock; the command ended with " + run.outcome.cause(),
           .cure = "The program must keep its environment, and reach OpenCL through the ICD loader. One for "
                   "CUDA or "
                   "HIP must be rebuilt with accord-cudacc or accord-hipcc: for CMake, pass "
                   "-DCMAKE_TOOLCHAIN_FILE=PREFIX/share/accord/cuda.cmake, or hip.cmake."},
          "");
  }
  for (const FaultUse& use : verdict.faults) {
    if (use.fired == 0 && !run.processes.empty() && run.gaps.empty()) merge(never_fired(use, verdict), "");
  }

  // Several addresses may be one line, as in an unrolled loop.
  RepeatCounter by_line(verdict.findings);
  for (MergedFinding& finding : std::exchange(verdict.findings, {})) {
    look_up_frames(finding);
    by_line.add(finding);
  }
  suppress_findings(verdict, request);
  // After the suppressions, since nobody can have accepted what is unknown.
  for (const Finding& finding : lost_evidence(run)) verdict.findings.push_back({finding, "", replay});
  std::ranges::copy_if(more, std::back_inserter(verdict.findings), is_lost_evidence);

  put_errors_first(verdict.findings);
  fold_by_missing_wait(verdict.findings);
  promote_warnings(verdict.findings, request.fail_on);
  return verdict;
}

}  // namespace accord::mock
