#include "runner/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "support/console.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kMostResultsShown = 3;
constexpr std::size_t kMostOutputLines = 5;
constexpr int kLongestOutputLine = 400;

void show(const std::string& text) {
  support::print_output((isatty(STDOUT_FILENO) != 0 ? "\r\033[K" : "") + text);
}

std::string indented(const std::string& prefix, const std::string& text) {
  std::string result;
  for (const std::string& line : support::split(support::trim(text), '\n'))
    result += fmt::format("      {}{}\n", prefix, line);
  return result;
}

// A backend may print anything, so only the end is shown. Accord's own messages are never cut.
std::string end_of_output(const std::string& output) {
  const std::vector<std::string> lines = support::split(support::trim(output), '\n');
  std::string result;
  for (std::size_t i = lines.size() - std::min(lines.size(), kMostOutputLines); i < lines.size(); ++i) {
    const std::string start = fmt::format("{:.{}}", lines[i], kLongestOutputLine);
    result += fmt::format("      | {}{}\n", start, start.size() < lines[i].size() ? " [...]" : "");
  }
  return result;
}

std::string failure_details(const Row& row) {
  std::string text;
  std::size_t count = 0;
  for (const Result& result : row.results) {
    if (!result.needs_attention() || ++count > kMostResultsShown) continue;
    for (const std::string& message : result.messages) text += indented(result.where() + ": ", message);
    if (!support::trim(result.output).empty()) text += end_of_output(result.output);
  }
  if (count > kMostResultsShown) text += indented("", fmt::format("and {} more", count - kMostResultsShown));
  if (is_failure(row.worst().verdict)) text += indented("without it: ", row.impact);
  return text + "      rerun: " + support::printable(row.worst().rerun) + "\n";
}

}  // namespace

void print_heading(const Report& report) {
  const std::string device = report.mock ? "the mock device" : fmt::format("device {}", report.device);
  show(fmt::format("Checking {} on {}{}\n", support::one_line(report.label), device,
                   report.device_name.empty() ? "" : " (" + report.device_name + ")"));
}

void print_progress(std::size_t number, std::size_t total, const std::string& what) {
  if (isatty(STDOUT_FILENO) != 0) show(fmt::format("[{}/{}] {:.66}", number, total, what));
}

void print_row(const Report& report, const Row& row) {
  const Result& worst = row.worst();
  const std::string start = fmt::format("{:5} {}", report.headline(worst), row.id);
  if (row.needs_attention()) {
    return show(
        fmt::format("{} ({})  {}\n{}", start, name_of(worst.level), row.statement, failure_details(row)));
  }
  std::string remark;
  if (worst.verdict == Verdict::waived) remark = "  " + support::one_line(worst.waiver);
  if (row.level == Level::observed) remark = " (observed)  " + row.statement;
  if (worst.verdict == Verdict::skip) remark = "  " + support::one_line(report.skip_reason(row));
  std::set<std::string> notes;
  for (const Result& result : row.results) notes.insert(result.notes.begin(), result.notes.end());
  std::string text = start + remark + "\n";
  for (const std::string& note : notes) text += indented("", note);
  show(text);
}

void print_summary(const Report& report) {
  std::string text = "\n";
  for (const std::string& problem : report.problems) text += "FAIL  " + support::one_line(problem) + "\n";
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    text += fmt::format("{:8} {}\n", kInterfaceNames[i], report.standing_text(static_cast<Interface>(i)));
  }
  std::vector<std::string> to_fix;
  for (const Row& row : report.rows) {
    if (is_failure(row.worst().verdict) && report.judges(row.worst().level)) to_fix.push_back(row.id);
  }
  if (!to_fix.empty()) text += "to fix:  " + support::join(to_fix, ", ") + "\n";
  const char* scope = report.interrupted    ? " (interrupted)"
                      : report.only.empty() ? ""
                                            : " (on the selected requirements)";
  const std::string standing = name_of(report.standing());
  show(text + fmt::format("{}{}{}: {} in {:.1f} s\n", support::upper(standing),
                          report.standing_text().substr(standing.size()), scope, report.tally(),
                          report.seconds));
}

}  // namespace accord::check
