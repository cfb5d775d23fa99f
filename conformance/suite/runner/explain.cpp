#include "runner/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "embedded_files.hpp"
#include "harness/registry.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

std::string interface_list(const std::vector<Interface>& interfaces) {
  std::vector<std::string> names;
  names.reserve(interfaces.size());
  for (const Interface interface : interfaces) names.push_back(name_of(interface));
  return support::join(names, ", ");
}

std::string level_text(const Requirement& requirement) {
  if (requirement.recommended_for.empty()) return name_of(requirement.level);
  return fmt::format("{}; recommended for {}", name_of(requirement.level),
                     interface_list(requirement.recommended_for));
}

// A labelled paragraph of at most 100 columns.
std::string paragraph(const std::string& label, const std::string& text) {
  if (text.empty()) return "";
  std::string result;
  std::string line = fmt::format("  {:11}", label);
  for (const std::string& word : support::split(text, ' ')) {
    if (line.size() + 1 + word.size() > 100) result += std::exchange(line, std::string(13, ' ')) + "\n";
    line += " " + word;
  }
  return result + line + "\n";
}

std::string contract_row(const Requirement& requirement) {
  const std::string needs =
      requirement.needs.empty() ? "" : "<br>needs " + support::join(requirement.needs, ", ");
  return fmt::format("| `{}`<br>{} ({}){} | {} | {} |\n", requirement.id,
                     interface_list(requirement.interfaces), level_text(requirement), needs,
                     requirement.statement, requirement.impact);
}

}  // namespace

std::string list_requirements(const std::vector<Selected>& selection) {
  std::string text;
  for (const Selected& selected : selection) {
    const Requirement& rule = *selected.requirement;
    text += fmt::format("{:34} {:12} {}\n", rule.id, name_of(rule.level), rule.statement);
  }
  return text;
}

std::string explain_requirement(const Requirement& requirement) {
  std::vector<std::string> needs;
  for (const Capability& capability : capabilities()) {
    if (requirement.needs_capability(capability.name)) needs.push_back(capability.meaning);
  }
  std::vector<std::string> checks;
  for (const Check& check : all_checks()) {
    if (check.requirement == requirement.id) checks.push_back(check.name);
  }
  return fmt::format("{} ({})\n", requirement.id, level_text(requirement)) +
         paragraph("Rule", requirement.statement) +
         paragraph("Interfaces", interface_list(requirement.interfaces)) +
         paragraph("Functions", support::join(requirement.functions, ", ")) +
         paragraph("Needs", support::join(needs, "; ")) + paragraph("Evidence", requirement.evidence) +
         paragraph("Without it", requirement.impact) + paragraph("Check", support::join(checks, ", "));
}

std::string contract_page() {
  const auto count = [](Level level) {
    return std::count_if(contract().begin(), contract().end(),
                         [&](const Requirement& r) { return r.level == level; });
  };
  std::string page = fmt::format(
      fmt::runtime(embedded_file("contract-preface.md")), fmt::arg("required", count(Level::required)),
      fmt::arg("recommended", count(Level::recommended)), fmt::arg("observed", count(Level::observed)));
  for (const Capability& capability : capabilities())
    page += fmt::format("| {} | {} |\n", capability.name, capability.meaning);
  std::string topic;
  for (const Requirement& requirement : contract()) {
    if (std::exchange(topic, requirement.topic) != requirement.topic) {
      page += fmt::format("\n## {}\n\n| Requirement | Rule | Without it |\n|---|---|---|\n", topic);
    }
    page += contract_row(requirement);
  }
  return page;
}

}  // namespace accord::check
