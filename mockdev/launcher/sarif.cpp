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

Sarif sarif_result(const MergedFinding& finding) {
  Sarif result = {{"ruleId", finding.id},
                  {"level", finding.level == Level::error ? "error" : "warning"},
                  {"message", sarif_message(finding_text(finding) + "  replay: " + finding.replay)},
                  {"occurrenceCount", finding.count}};
  for (size_t last = finding.steps.size(); last > 0; --last) {
    const Finding::Step* step = &finding.steps[last - 1];
    if (step->file.empty()) continue;
    // The later access is the one that lacks a wait.
    const bool main = step->role != "alloc" && !result.contains("locations");
    result[main ? "locations" : "relatedLocations"].push_back(
        {{"physicalLocation",
          {{"artifactLocation", {{"uri", uri_of(step->file)}}}, {"region", {{"startLine", step->line}}}}},
         {"message", sarif_message(step->role + ": " + step->what)}});
  }
  // SARIF wants this list in every result of a run or in none.
  result["suppressions"] = Sarif::array();
  if (!finding.reason.empty())
    result["suppressions"].push_back({{"kind", "external"}, {"justification", finding.reason}});
  return result;
}

}  // namespace

std::string sarif_report(const Verdict& verdict) {
  Sarif results = Sarif::array();
  Sarif rules = Sarif::array();
  std::set<std::string> ids;
  for (const auto* findings : {&verdict.findings, &verdict.suppressed}) {
    for (const MergedFinding& finding : *findings) {
      results.push_back(sarif_result(finding));
      if (ids.insert(finding.id).second) rules.push_back({{"id", finding.id}});
    }
  }
  const Sarif driver = {{"name", "accord-mock"}, {"version", ACCORD_VERSION}, {"rules", rules}};
  Sarif report = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  report["runs"].push_back({{"tool", {{"driver", driver}}}, {"results", results}});
  return report.dump(2, ' ', false, Sarif::error_handler_t::replace) + "\n";
}

}  // namespace accord::mock
