#include "config/record.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace accord::mock {

std::string encode_finding(const Finding& finding) {
  std::vector<std::string> fields = {finding.id, finding.level == Level::error ? "error" : "warning",
                                     finding.message, finding.cure};
  fields.insert(fields.end(), finding.details.begin(), finding.details.end());
  for (std::string& field : fields) {
    field = support::printable(field);
    std::replace(field.begin(), field.end(), '\t', ' ');
    std::replace(field.begin(), field.end(), '\n', ' ');
  }
  return support::join(fields, "\t") + "\n";
}

std::vector<Finding> decode_findings(std::string_view lines) {
  std::vector<Finding> findings;
  for (const std::string& line : support::split(lines.substr(0, lines.rfind('\n') + 1), '\n')) {
    const std::vector<std::string> fields = support::split(line, '\t');
    if (fields.size() < 4) continue;
    findings.push_back({.id = fields[0],
                        .level = fields[1] == "error" ? Level::error : Level::warning,
                        .message = fields[2],
                        .details = {fields.begin() + 4, fields.end()},
                        .cure = fields[3]});
  }
  return findings;
}

std::string finding_text(const Finding& finding) {
  std::string text = finding.id + (finding.level == Level::warning ? " (warning)  " : "  ");
  text += finding.message + "\n";
  for (const std::string& detail : finding.details) text += "  " + detail + "\n";
  if (!finding.cure.empty()) text += "  " + finding.cure + "\n";
  return support::printable(text);
}

}  // namespace accord::mock
