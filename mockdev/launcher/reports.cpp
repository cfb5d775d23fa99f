#include "launcher/reports.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "support/junit.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepResult, fault, outcome, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FaultUse, spec, matches, fired, place)

namespace {

using Json = nlohmann::ordered_json;
using support::format_bytes;
using support::format_nanoseconds;

const char* schedule_of(const Request& request) {
  return kScheduleNames.at(static_cast<size_t>(request.settings.schedule));
}

// The hazards are named by their lines, and not at all if those are the first one's.
std::string same_cause_text(const MergedFinding& finding) {
  constexpr std::size_t kMaxShown = 5;
  if (finding.same_cause.empty()) return "";
  const auto summary = [](const Finding& hazard) {
    std::vector<std::string> sides;
    for (const Finding::Step& step : hazard.steps) {
      if (step.sequence != 0) sides.push_back(step.role + " from " + step.origin);
    }
    return support::one_line(support::join(sides, ", then "));
  };
  std::string text = fmt::format("  The same wait cures {} more:", finding.same_cause.size());
  std::set<std::string> shown = {summary(finding)};
  for (const Finding& other : finding.same_cause) {
    if (shown.size() <= kMaxShown && shown.insert(summary(other)).second) text += "\n    " + summary(other);
  }
  return text + (shown.size() == 1 ? " other bytes or queues, from these lines.\n" : "\n");
}

std::string finding_block(const MergedFinding& finding) {
  std::string text = finding_text(finding);
  text += same_cause_text(finding);
  if (finding.count > 1) text += fmt::format("  seen {} times\n", finding.count);
  return text + "  replay: " + support::one_line(finding.replay) + "\n";
}

std::string device_line(size_t device, const Counters& c) {
  return fmt::format(
      "  device {}: {} commands; busy {} (upload {}, download {}, compute {}), overlapped {}; peak {}, "
      "pinned {}\n",
      device, c[ACCORD_MOCK_COMMANDS], format_nanoseconds(c[ACCORD_MOCK_BUSY_NS]),
      format_nanoseconds(c[ACCORD_MOCK_UPLOAD_BUSY_NS]), format_nanoseconds(c[ACCORD_MOCK_DOWNLOAD_BUSY_NS]),
      format_nanoseconds(c[ACCORD_MOCK_COMPUTE_BUSY_NS]), format_nanoseconds(c[ACCORD_MOCK_OVERLAP_NS]),
      format_bytes(c[ACCORD_MOCK_PEAK_DEVICE_BYTES]), format_bytes(c[ACCORD_MOCK_PEAK_HOST_BYTES]));
}

Json device_json(const Counters& c) {
  return {{"commands", c[ACCORD_MOCK_COMMANDS]},
          {"unfinished_commands", c[ACCORD_MOCK_PENDING_COMMANDS]},
          {"busy_ns", c[ACCORD_MOCK_BUSY_NS]},
          {"overlap_ns", c[ACCORD_MOCK_OVERLAP_NS]},
          {"upload_busy_ns", c[ACCORD_MOCK_UPLOAD_BUSY_NS]},
          {"download_busy_ns", c[ACCORD_MOCK_DOWNLOAD_BUSY_NS]},
          {"compute_busy_ns", c[ACCORD_MOCK_COMPUTE_BUSY_NS]},
          {"peak_device_bytes", c[ACCORD_MOCK_PEAK_DEVICE_BYTES]},
          {"peak_host_bytes", c[ACCORD_MOCK_PEAK_HOST_BYTES]},
          {"leaked_bytes", c[kHeldBytes]}};
}

Json finding_json(const MergedFinding& finding) {
  Json json = {{"id", finding.id},           {"level", finding.level == Level::error ? "error" : "warning"},
               {"message", finding.message}, {"steps", Json::array()},
               {"details", finding.details}, {"cure", finding.cure},
               {"program", finding.program}, {"count", finding.count},
               {"replay", finding.replay}};
  for (const Finding::Step& step : finding.steps) {
    json["steps"].push_back({{"role", step.role},
                             {"what", step.what},
                             {"call", step.call},
                             {"origin", step.origin},
                             {"file", step.file},
                             {"line", step.line},
                             {"stack", step.frames}});
  }
  for (const MergedFinding& other : finding.same_cause) json["same_cause"].push_back(finding_json(other));
  if (!finding.reason.empty()) json["reason"] = finding.reason;
  return json;
}

std::string sweep_line(const std::vector<SweepResult>& results) {
  std::map<std::string, int> counts;
  for (const SweepResult& result : results) ++counts[result.outcome];
  std::string line;
  for (const auto& [outcome, count] : counts)
    line += fmt::format("{} {} {}", line.empty() ? "" : ",", count, outcome);
  return results.empty() ? "" : fmt::format("  sweep of {} faults:{}\n", results.size(), line);
}

std::string launch_lines(const Verdict& verdict) {
  constexpr size_t kMaxNames = 4;
  std::uint64_t all = verdict.exact_launches;
  std::string lines;
  for (const auto& [reason, kernels] : verdict.other_launches) {
    std::vector<std::string> names;
    std::uint64_t launches = 0;
    for (const auto& [name, count] : kernels) {
      if (names.size() < kMaxNames) names.push_back(name);
      launches += count;
    }
    if (kernels.size() > kMaxNames) names.push_back(fmt::format("and {} more", kernels.size() - kMaxNames));
    lines +=
        "    " +
        support::one_line(fmt::format("not {} of {}: {}", launches, support::join(names, ", "), reason)) +
        "\n";
    all += launches;
  }
  return all == 0
             ? ""
             : fmt::format("  launches checked exactly: {} of {}\n{}", verdict.exact_launches, all, lines);
}

Json launches_json(const KernelSettings& settings, const Verdict& verdict) {
  Json json = {{"engine", kKernelEngineNames.at(static_cast<size_t>(settings.engine))},
               {"budget", settings.budget},
               {"exact_launches", verdict.exact_launches},
               {"not_exact", Json::array()}};
  for (const auto& [reason, kernels] : verdict.other_launches) {
    for (const auto& [name, count] : kernels)
      json["not_exact"].push_back({{"kernel", name}, {"launches", count}, {"reason", reason}});
  }
  return json;
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string terminal_report(const Request& request, const Run& run, const Verdict& verdict) {
  // A run that is one of many was captured, and is shown if it failed.
  std::string text = run.outcome.succeeded() ? "" : support::printable(run.outcome.output);
  for (const MergedFinding& finding : verdict.findings) {
    if (finding.level == Level::error || !request.quiet) text += finding_block(finding);
  }
  if (request.quiet) return text;
  const std::string changes = request.scenario.path.empty() ? "" : " as changed by " + request.scenario.path;
  text +=
      fmt::format("accord-mock: {}, {} schedule, seed {}: {} calls in {} of virtual time",
                  support::one_line(request.profile + changes), schedule_of(request), request.settings.seed,
                  std::accumulate(verdict.calls.begin(), verdict.calls.end(), std::uint64_t{0}),
                  format_nanoseconds(verdict.virtual_time));
  text += run.processes.size() > 1 ? fmt::format(", from {} processes\n", run.processes.size()) : "\n";
  for (size_t device = 0; device < verdict.devices.size(); ++device) {
    text += device_line(device, verdict.devices[device]);
  }
  text += launch_lines(verdict);
  for (const FaultUse& use : verdict.faults) {
    text += fmt::format("  fault {}: fired on {} of {} occasions\n", support::one_line(use.spec), use.fired,
                        use.matches);
    if (!use.place.empty()) text += "    first in " + use.place + "\n";
  }
  text += sweep_line(verdict.sweep);
  if (!verdict.suppressed.empty())
    text += fmt::format("  suppressed findings: {}\n", verdict.suppressed.size());
  if (verdict.idle_runs > 0) {
    text += fmt::format("  idle runs: {} (a callback was due while the program made no call)\n",
                        verdict.idle_runs);
  }
  if (!run.outcome.killed_descendants.empty())
    text += fmt::format("  processes killed with the command: {}\n", run.outcome.killed_descendants.size());
  if (!run.outcome.succeeded()) {
    text += fmt::format("  the command ended with {}\n  replay: {}\n", run.outcome.cause(),
                        support::one_line(request.replay()));
  }
  return text;
}

std::string json_report(const Request& request, const Run& run, const Verdict& verdict) {
  Json report = {{"format", 1},
                 {"profile", request.profile},
                 {"scenario", request.scenario.path},
                 {"schedule", schedule_of(request)},
                 {"seed", request.settings.seed},
                 {"command",
                  {{"words", request.command},
                   {"exit_code", run.outcome.exit_code},
                   {"signal", run.outcome.signal},
                   {"timed_out", run.outcome.timed_out}}},
                 {"replay", request.replay()},
                 {"findings", Json::array()},
                 {"suppressed", Json::array()},
                 {"sweep", nlohmann::json(verdict.sweep)},
                 {"faults", nlohmann::json(verdict.faults)},
                 {"processes", run.processes.size()},
                 {"virtual_time_ns", verdict.virtual_time},
                 {"idle_runs", verdict.idle_runs},
                 {"kernels", launches_json(request.settings.kernels, verdict)},
                 {"devices", Json::array()},
                 {"calls", Json::object()},
                 {"library_calls", Json::object()}};
  for (const MergedFinding& finding : verdict.findings) report["findings"].push_back(finding_json(finding));
  for (const MergedFinding& finding : verdict.suppressed)
    report["suppressed"].push_back(finding_json(finding));
  for (const Counters& counters : verdict.devices) report["devices"].push_back(device_json(counters));
  for (size_t i = 0; i < all_calls().size(); ++i) {
    if (verdict.calls[i] > 0) report["calls"][all_calls()[i].name] = verdict.calls[i];
  }
  for (size_t i = 0; i < kLibraryCalls.size(); ++i) {
    if (verdict.library_calls[i] > 0)
      report["library_calls"][kLibraryCalls[i].name] = verdict.library_calls[i];
  }
  return json_text(report, 2) + "\n";
}

std::string junit_report(const Request& request, const Run& run, const Verdict& verdict) {
  using Outcome = support::JunitCase::Outcome;
  std::vector<support::JunitCase> cases = {
      {.group = "command",
       .name = support::shell_command(request.command),
       .outcome = run.outcome.succeeded() ? Outcome::passed : Outcome::failed,
       .message = "ended with " + run.outcome.cause(),
       .details = "replay: " + request.replay(),
       .seconds = run.outcome.seconds}};
  for (const MergedFinding& finding : verdict.findings) {
    cases.push_back({.group = finding.id,
                     .name = finding.message,
                     .outcome = finding.level == Level::error ? Outcome::failed : Outcome::passed,
                     .message = finding.message,
                     .details = finding_block(finding)});
  }
  for (const MergedFinding& finding : verdict.suppressed) {
    cases.push_back({.group = finding.id,
                     .name = finding.message,
                     .outcome = Outcome::skipped,
                     .message = finding.reason,
                     .details = finding_block(finding)});
  }
  return support::junit_xml("accord-mock", cases);
}

std::string trace_report(const Run& run) {
  constexpr std::string_view kArrowKey = R"("id":)";
  std::string text = R"({"displayTimeUnit":"ns","traceEvents":[)";
  for (size_t i = 0; i < run.processes.size(); ++i) {
    const Process& process = run.processes[i];
    // Numbered, not named by process id, so that two runs give the same bytes.
    const Json name = {
        {"pid", i + 1}, {"ph", "M"}, {"name", "process_name"}, {"args", {{"name", process.program()}}}};
    text += (i == 0 ? "\n" : ",\n") + json_text(name, -1);
    const std::string start = fmt::format(",\n{{\"pid\":{},", i + 1);
    for (size_t at = 0, end = 0; (end = process.trace.find('\n', at)) != std::string::npos; at = end + 1) {
      text += start;
      // Perfetto joins the ends of an arrow by id alone, across processes.
      if (process.trace.compare(at, kArrowKey.size(), kArrowKey) == 0) {
        char* rest = nullptr;
        const std::uint64_t id = std::strtoull(&process.trace[at + kArrowKey.size()], &rest, 10);
        text.append(kArrowKey).append(std::to_string(id * run.processes.size() + i));
        at = rest - process.trace.data();
      }
      text.append(process.trace, at, end - at);
    }
  }
  return text + "\n]}\n";
}

}  // namespace accord::mock
