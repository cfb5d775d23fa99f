#include "config/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::mock {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding::Step, role, what, call, frames, queue, sequence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, id, level, message, details, cure, steps)

std::string record_file(const std::string& folder, std::uint32_t process, const char* name) {
  return fmt::format("{}/{}.{}", folder, process, name);
}

std::string Frame::encoded() const { return fmt::format("{} {} {}\n{}", offset, line, function, file); }

Frame Frame::decode(const std::string& text) {
  Frame frame;
  std::istringstream fields(text);
  std::getline((fields >> frame.offset >> frame.line).ignore(), frame.function);
  std::getline(fields, frame.file, '\0');
  return frame;
}

std::string source_frame(const std::string& function, const std::string& file, int line) {
  return Frame{.file = file, .function = support::one_line(function), .line = std::max(line, 0)}.encoded();
}

std::string Finding::identity() const {
  std::string key = id + (level == Level::error ? " error " : " warning ") + (steps.empty() ? message : "");
  for (const Step& step : steps) {
    if (step.role != "alloc") key += "\n" + step.call + support::join(step.frames, " ");
  }
  return key;
}

// CBOR, since a path need not be UTF-8.
std::string encode_finding(const Finding& finding) {
  std::string bytes;
  nlohmann::json::to_cbor(finding, bytes);
  return bytes;
}

std::vector<Finding> decode_findings(std::string_view bytes) {
  try {
    // These two bytes enclose an array of any length.
    return nlohmann::json::from_cbor('\x9F' + std::string(bytes) + '\xFF');
  } catch (const nlohmann::json::exception&) {
    throw support::InputError("its findings are damaged");
  }
}

std::string finding_text(const Finding& finding) {
  std::vector<std::string> lines = {finding.id + (finding.level == Level::warning ? " (warning)  " : "  ") +
                                    finding.message};
  std::size_t width = 0;
  for (const Finding::Step& step : finding.steps) width = std::max(width, step.what.size());
  for (const Finding::Step& step : finding.steps) {
    const char* joint = step.call.empty() || step.origin.empty() ? "" : ", from ";
    lines.push_back(
        fmt::format("{:<6} {:<{}}  {}{}{}", step.role, step.what, width, step.call, joint, step.origin));
  }
  lines.insert(lines.end(), finding.details.begin(), finding.details.end());
  if (!finding.cure.empty()) lines.push_back(finding.cure);
  for (std::string& line : lines) line = support::one_line(line);
  return support::join(lines, "\n  ") + "\n";
}

}  // namespace accord::mock
