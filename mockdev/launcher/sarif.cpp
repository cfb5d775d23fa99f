// Findings as SARIF 2.1.0, which code hosts show beside the source.
#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "launcher/reports.hpp"

namespace accord::mock {
namespace {

using Sarif = nlohmann::ordered_json;

// Relative to the working folder where possible, since that is how hosts find a file of the repository.
std::string uri_of(const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  std::error_code ignored;
  const std::string relative = path.lexically_relative(std::filesystem::current_path(ignored));
  const bool outside = relative.empty() || relative.starts_with("..");
  std::string uri = outside && path.is_absolute() ? "file://" : "";
  for (const unsigned char c : outside ? path.string() : relative) {
    const bool plain =
        std::isalnum(c) != 0 || std::string_view("/-_.~").find(static_cast<char>(c)) != std::string::npos;
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

// Braces and brackets mean placeholders and links in a message.
Sarif sarif_message(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

Sarif sarif_location(const std::string& file, int line, const std::string& text) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(file)}}}, {"region", {{"startLine", std::max(line, 1)}}}}},
          {"message", sarif_message(text)}};
}

// The first is the result's own. GitHub refuses the whole file if a result has none, so a step with no
// source line stands at its program or library, and a finding with no step at the command.
std::vector<Sarif> sarif_locations(const Finding& finding, const Request& request) {
  std::vector<Finding::Step> steps(finding.steps.rbegin(), finding.steps.rend());
  std::erase_if(steps, [](const Finding::Step& step) { return step.file.empty() && step.module.empty(); });
  // The later access is the one that lacks a wait.
  std::ranges::stable_sort(steps, {}, [](const Finding::Step& step) {
    return std::pair(step.file.empty(), step.role == "alloc");
  });
  std::vector<Sarif> locations;
  locations.reserve(steps.size());
  for (const Finding::Step& step : steps) {
    locations.push_back(
        sarif_location(step.file.empty() ? step.module : step.file, step.line, step.role + ": " + step.what));
  }
  if (locations.empty()) locations.push_back(sarif_location(request.command.at(0), 0, "the command"));
  return locations;
}

Sarif sarif_result(const MergedFinding& finding, const Request& request) {
  Sarif result = {{"ruleId", finding.id},
                  {"level", finding.level == Level::error ? "error" : "warning"},
                  {"message", sarif_message(finding_text(finding) + "  replay: " + finding.replay)},
                  {"occurrenceCount", finding.count}};
  int id = 0;
  for (Sarif& location : sarif_locations(finding, request)) {
    location["id"] = id;  // related locations must differ
    result[id++ == 0 ? "locations" : "relatedLocations"].push_back(location);
  }
  // SARIF wants this list in every result of a run or in none.
  result["suppressions"] = Sarif::array();
  if (!finding.reason.empty())
    result["suppressions"].push_back({{"kind", "external"}, {"justification", finding.reason}});
  return result;
}

}  // namespace

std::string sarif_report(const Request& request, const Verdict& verdict) {
  Sarif results = Sarif::array();
  Sarif rules = Sarif::array();
  std::set<std::string> ids;
  for (const auto* findings : {&verdict.findings, &verdict.suppressed}) {
    for (const MergedFinding& finding : *findings) {
      results.push_back(sarif_result(finding, request));
      if (ids.insert(finding.id).second) rules.push_back({{"id", finding.id}});
    }
  }
  const Sarif driver = {{"name", "accord-mock"}, {"version", ACCORD_VERSION}, {"rules", rules}};
  Sarif report = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  report["runs"].push_back({{"tool", {{"driver", driver}}}, {"results", results}});
  return report.dump(2, ' ', false, Sarif::error_handler_t::replace) + "\n";
}

}  // namespace accord::mock
