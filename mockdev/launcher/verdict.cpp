#include "launcher/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "launcher/symbols.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {
namespace {

class Folder {
 public:
  explicit Folder(std::vector<MergedFinding>& findings) : findings_(findings) {}

  void add(const MergedFinding& finding) {
    const auto [known, fresh] = positions_.emplace(finding.identity(), findings_.size());
    if (fresh) {
      findings_.push_back(finding);
    } else {
      findings_[known->second].count += finding.count;
    }
  }

 private:
  std::vector<MergedFinding>& findings_;
  std::map<std::string, size_t> positions_;
};

void suppress_findings(Verdict& verdict, const Request& request) {
  for (const Suppression& suppression : request.suppressions) {
    const auto covers = [&suppression](const Finding& finding) { return suppression.covers(finding); };
    const auto rest = std::stable_partition(verdict.findings.begin(), verdict.findings.end(), covers);
    for (auto finding = verdict.findings.begin(); finding != rest; ++finding) {
      verdict.suppressed.emplace_back(*finding).reason = suppression.reason;
    }
    verdict.findings.erase(verdict.findings.begin(), rest);
    if (std::any_of(verdict.suppressed.begin(), verdict.suppressed.end(), covers)) continue;
    verdict.findings.push_back({{.id = "UNUSED-SUPPRESSION",
                                 .level = Level::warning,
                                 .message = "the suppression at " + suppression.place + " matched nothing",
                                 .cure = "Remove it if its cause has been mended."},
                                "",
                                request.replay()});
  }
}

std::optional<Finding> leak_of(const Process& process) {
  const auto total = [&process](int counter) {
    std::uint64_t sum = 0;
    for (const Counters& counters : process.ledger->devices) sum += counters.at(counter);
    return sum;
  };
  // In the order of accord_mock_counter.
  constexpr std::array<const char*, 6> kinds = {"context", "queue", "buffer", "event", "program", "kernel"};
  std::vector<std::string> parts;
  for (int kind = 0; kind < static_cast<int>(kinds.size()); ++kind) {
    const std::uint64_t count = total(kind);
    if (count == 0) continue;
    parts.push_back(fmt::format("{} {}{}", count, kinds.at(kind), count == 1 ? "" : "s"));
    if (kind == ACCORD_MOCK_BUFFERS) parts.back() += " (" + support::format_bytes(total(kHeldBytes)) + ")";
  }
  if (parts.empty()) return std::nullopt;
  return Finding{.id = "LEAK",
                 .level = Level::warning,
                 .message = fmt::format("{} exited without releasing {}", process.program(),
                                        support::join(parts, ", "))};
}

void add_figures(Verdict& verdict, const Ledger& ledger) {
  verdict.virtual_time = std::max(verdict.virtual_time, ledger.clock);
  verdict.idle_runs += ledger.idle_runs;
  for (size_t i = 0; i < all_calls().size(); ++i) verdict.calls[i] += ledger.calls[i];
  for (size_t device = 0; device < verdict.devices.size(); ++device) {
    for (size_t i = 0; i < verdict.devices[device].size(); ++i) {
      std::uint64_t& value = verdict.devices[device][i];
      const bool peak = i == ACCORD_MOCK_PEAK_DEVICE_BYTES || i == ACCORD_MOCK_PEAK_HOST_BYTES;
      value = peak ? std::max(value, ledger.devices[device][i]) : value + ledger.devices[device][i];
    }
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

Finding never_fired(const FaultUse& use) {
  return {.id = "FAULT-NEVER-FIRED",
          .message =
              fmt::format("the fault {} never fired; occasions that matched it: {}", use.spec, use.matches),
          .cure = "The run says nothing about this failure. Choose an occasion that the program reaches."};
}

}  // namespace

Verdict judge(const Request& request, const Run& run, const std::vector<MergedFinding>& more) {
  Verdict verdict;
  Folder folder(verdict.findings);
  const std::string replay = request.replay();
  const auto merge = [&](const Finding& finding, const std::string& program) {
    folder.add({finding, program, replay});
  };
  for (const MergedFinding& finding : more) folder.add(finding);
  verdict.devices.resize(request.settings.device.count);
  for (const std::string& spec : request.settings.faults) verdict.faults.push_back({spec});
  for (const Process& process : run.processes) {
    for (const Finding& finding : process.findings) merge(finding, process.program());
    // A program that was killed had no chance to release anything.
    const std::optional<Finding> leak = run.outcome.signal == 0 ? leak_of(process) : std::nullopt;
    if (leak) merge(*leak, process.program());
    add_figures(verdict, *process.ledger);
    add_fault_uses(verdict, *process.ledger, request.settings.faults.size());
  }
  if (run.processes.empty()) {
    merge({.id = "DEVICE-NOT-USED",
           .message = "no process loaded the mock; the command ended with " + run.outcome.cause(),
           .cure = "The program must reach OpenCL through the ICD loader, and keep its environment."},
          "");
  }
  for (const FaultUse& use : verdict.faults) {
    if (use.fired == 0 && !run.processes.empty()) merge(never_fired(use), "");
  }

  std::vector<Finding*> all(verdict.findings.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = &verdict.findings[i];
  look_up_frames(all);
  // Several addresses may be one line, as in an unrolled loop.
  Folder by_line(verdict.findings);
  for (const MergedFinding& finding : std::exchange(verdict.findings, {})) by_line.add(finding);
  suppress_findings(verdict, request);

  const auto asked = [&request](const char* kind) {
    return std::find(request.fail_on.begin(), request.fail_on.end(), kind) != request.fail_on.end();
  };
  for (MergedFinding& finding : verdict.findings) {
    if (asked("warning") || (finding.id.ends_with("LEAK") && asked("leak"))) finding.level = Level::error;
  }
  std::stable_partition(verdict.findings.begin(), verdict.findings.end(),
                        [](const Finding& finding) { return finding.level == Level::error; });
  return verdict;
}

}  // namespace accord::mock
