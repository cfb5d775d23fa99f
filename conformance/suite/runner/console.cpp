#include "runner/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "runner/gaps.hpp"
#include "support/console.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kMaxResultsShown = 3;
constexpr std::size_t kMaxOutputLines = 5;
constexpr int kLongestOutputLine = 400;
constexpr std::size_t kMaxSkipsNamed = 4;
constexpr std::size_t kMaxFunctionsNamed = 8;
constexpr double kLongestSilence = 10;  // seconds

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
  for (std::size_t i = lines.size() - std::min(lines.size(), kMaxOutputLines); i < lines.size(); ++i) {
    const std::string start = fmt::format("{:.{}}", lines[i], kLongestOutputLine);
    result += fmt::format("      | {}{}\n", start, start.size() < lines[i].size() ? " [...]" : "");
  }
  return result;
}

std::string failure_details(const Row& row) {
  std::string text;
  std::size_t count = 0;
  for (const Result& result : row.results) {
    if (!result.needs_attention() || ++count > kMaxResultsShown) continue;
    for (const std::string& message : result.messages) text += indented(result.where() + ": ", message);
    if (!support::trim(result.output).empty()) text += end_of_output(result.output);
  }
  if (count > kMaxResultsShown) text += indented("", fmt::format("and {} more", count - kMaxResultsShown));
  if (is_failure(row.worst().verdict)) text += indented("without it: ", row.impact);
  return text + "      rerun: " + support::printable(row.worst().rerun) + "\n";
}

std::string first_names(std::vector<std::string> names, std::size_t most, const std::string& separator) {
  const std::size_t count = names.size();
  if (count <= most) return support::join(names, separator);
  names.resize(most - 1);
  return fmt::format("{}{}and {} more", support::join(names, separator), separator, count - names.size());
}

std::string what_to_do(const Report& report) {
  std::vector<std::string> to_fix;
  for (const Row& row : report.rows) {
    if (report.fails(row)) to_fix.push_back(row.id);
  }
  std::string text = to_fix.empty() ? "" : "to fix:  " + support::join(to_fix, ", ") + "\n";
  if (!report.missing.empty() && report.standing() != Standing::conformant)
    text +=
        "write next: " + first_names(functions_to_write(report), kMaxFunctionsNamed, "\n            ") + "\n";
  return text;
}

}  // namespace

// Whoever sets a short time limit expects short checks, and hears of a long one sooner.
Console::Console(const Options& options)
    : quiet_(options.quiet),
      on_terminal_(isatty(STDOUT_FILENO) != 0),
      longest_silence_(std::clamp(options.timeout / 6, 1.0, kLongestSilence)) {}

void Console::print(const std::string& text) {
  const std::lock_guard lock(mutex_);
  support::print_output((on_terminal_ ? "\r\033[K" : "") + text);
  last_printed_ = std::chrono::steady_clock::now();
}

void Console::print_heading(const Report& report) {
  if (quiet_) return;
  const std::string device = report.mock ? "the mock device" : fmt::format("device {}", report.device);
  print(fmt::format("Checking {} on {}{}\n", support::one_line(report.label), device,
                    report.device_name.empty() ? "" : " (" + report.device_name + ")"));
}

void Console::print_progress(const std::string& what) {
  const std::lock_guard lock(mutex_);
  if (on_terminal_) {
    print(fmt::format("{:.79}", what));
  } else if (!quiet_ && std::chrono::steady_clock::now() - last_printed_ >= longest_silence_) {
    print("...   " + what + "\n");
  }
}

void Console::print_row(const Report& report, const Row& row) {
  const Result& worst = row.worst();
  if (worst.verdict == Verdict::skip) return;
  const std::string start = fmt::format("{:5} {}", report.headline(worst), row.id);
  if (row.needs_attention()) {
    return print(
        fmt::format("{} ({})  {}\n{}", start, name_of(worst.level), row.statement, failure_details(row)));
  }
  if (quiet_) return;
  std::string remark;
  if (worst.verdict == Verdict::waived) remark = "  " + support::one_line(worst.waiver);
  if (row.level == Level::observed) remark = " (observed)  " + row.statement;
  std::set<std::string> notes;
  for (const Result& result : row.results) notes.insert(result.notes.begin(), result.notes.end());
  std::string text = start + remark + "\n";
  for (const std::string& note : notes) text += indented("", note);
  print(text);
}

void Console::print_summary(const Report& report) {
  std::string text;
  for (const SkipGroup& group : skip_groups(report)) {
    if (quiet_ && !group.applies) continue;
    text += fmt::format("{}  {}  {}\n", group.applies ? "SKIP" : "skip",
                        first_names(group.ids, kMaxSkipsNamed, ", "), support::one_line(group.reason));
  }
  if (!quiet_) text += "\n";
  for (const std::string& problem : report.problems) text += "FAIL  " + support::one_line(problem) + "\n";
  for (std::size_t i = 0; i < kInterfaceNames.size() && !quiet_; ++i)
    text += fmt::format("{:8} {}\n", kInterfaceNames[i], report.standing_text(static_cast<Interface>(i)));
  const std::string scope = report.interrupted       ? " (interrupted)"
                            : report.stopped_early   ? " (stopped at the first failure)"
                            : report.scope().empty() ? ""
                                                     : " (" + report.scope() + ")";
  const std::string standing = name_of(report.standing());
  print(fmt::format("{}{}{}{}{}: {} in {:.1f} s\n", text, what_to_do(report), support::upper(standing),
                    report.standing_text().substr(standing.size()), scope, report.tally(), report.seconds));
}

}  // namespace accord::check
