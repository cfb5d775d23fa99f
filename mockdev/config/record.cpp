#include "config/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace accord::mock {
namespace {

// Fields are separated by tabs, and a list is its length followed by its items.
class FieldReader {
 public:
  explicit FieldReader(std::string_view line) : fields_(support::split(line, '\t')) {}

  std::string text() { return next_ < fields_.size() ? std::move(fields_[next_++]) : ""; }

  std::size_t length() {
    const std::string field = text();
    std::size_t value = 0;
    std::from_chars(field.data(), field.data() + field.size(), value);
    return std::min(value, fields_.size() - next_);
  }

  std::vector<std::string> list() {
    std::vector<std::string> items(length());
    for (std::string& item : items) item = text();
    return items;
  }

 private:
  std::vector<std::string> fields_;
  std::size_t next_ = 0;
};

}  // namespace

std::string Finding::identity() const {
  std::string key = id + (level == Level::error ? " error " : " warning ") + (steps.empty() ? message : "");
  for (const Step& step : steps) {
    if (step.role != "alloc") key += "\n" + step.call + support::join(step.frames, " ");
  }
  return key;
}

std::string encode_finding(const Finding& finding) {
  std::vector<std::string> fields = {finding.id, finding.level == Level::error ? "error" : "warning",
                                     finding.message, finding.cure};
  const auto add_list = [&fields](const std::vector<std::string>& items) {
    fields.push_back(std::to_string(items.size()));
    fields.insert(fields.end(), items.begin(), items.end());
  };
  add_list(finding.details);
  fields.push_back(std::to_string(finding.steps.size()));
  for (const Finding::Step& step : finding.steps) {
    fields.insert(fields.end(), {step.role, step.what, step.call});
    add_list(step.frames);
  }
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
    if (line.empty()) continue;
    FieldReader fields(line);
    Finding& finding = findings.emplace_back();
    finding.id = fields.text();
    finding.level = fields.text() == "error" ? Level::error : Level::warning;
    finding.message = fields.text();
    finding.cure = fields.text();
    finding.details = fields.list();
    finding.steps.resize(fields.length());
    for (Finding::Step& step : finding.steps)
      step = {fields.text(), fields.text(), fields.text(), fields.list()};
  }
  return findings;
}

std::string finding_text(const Finding& finding) {
  std::string text = finding.id + (finding.level == Level::warning ? " (warning)  " : "  ");
  text += finding.message + "\n";
  std::size_t width = 0;
  for (const Finding::Step& step : finding.steps) width = std::max(width, step.what.size());
  for (const Finding::Step& step : finding.steps) {
    const char* joint = step.call.empty() || step.origin.empty() ? "" : ", from ";
    text +=
        fmt::format("  {:<6} {:<{}}  {}{}{}\n", step.role, step.what, width, step.call, joint, step.origin);
  }
  for (const std::string& detail : finding.details) text += "  " + detail + "\n";
  if (!finding.cure.empty()) text += "  " + finding.cure + "\n";
  return support::printable(text);
}

}  // namespace accord::mock
