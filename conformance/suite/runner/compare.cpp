#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runner/formats.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// A longer cell sticks out, so that one cannot multiply the size of the table.
constexpr std::size_t kWidestColumn = 60;

// The verdict, with the interfaces that it holds for if it does not hold for all.
std::string comparison_cell(const Report& report, const Row& row) {
  const Result& worst = row.worst();
  std::set<std::string> same;
  std::set<std::string> all;
  for (const Result& result : row.results) {
    if (result.applies) all.insert(name_of(result.interface));
    const bool alike =
        result.verdict == worst.verdict || (is_failure(result.verdict) && is_failure(worst.verdict));
    if (result.applies && alike) same.insert(name_of(result.interface));
  }
  const std::string word =
      row.level == Level::observed ? support::lower(report.headline(worst)) : name_of(worst.verdict);
  return same == all ? word : fmt::format("{} ({})", word, support::join({same.begin(), same.end()}, ", "));
}

std::string markdown_cell(const std::string& text) {
  std::string cell;
  for (const char c : support::printable(text)) {
    if (std::string_view("|<\\[`*").find(c) != std::string_view::npos) cell += '\\';
    cell += c == '\n' || c == '\t' ? ' ' : c;
  }
  return cell;
}

}  // namespace

Comparison::Comparison(const std::vector<Report>& reports, bool all_rows) {
  table.push_back({"", "Level"});
  for (const Report& report : reports) table.back().push_back(report.label);
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    table.push_back({kInterfaceNames[i], ""});
    for (const Report& report : reports)
      table.back().push_back(report.standing_text(static_cast<Interface>(i)));
  }
  const auto standings = static_cast<std::ptrdiff_t>(table.size());
  std::map<std::string, std::size_t> position;
  for (std::size_t column = 0; column < reports.size(); ++column) {
    for (const Row& row : reports[column].rows) {
      if (position.emplace(row.id, table.size()).second) {
        table.push_back({row.id, name_of(row.level)});
        table.back().resize(2 + reports.size(), "-");
      }
      table[position[row.id]][2 + column] = comparison_cell(reports[column], row);
    }
  }
  const auto unremarkable = [](const std::vector<std::string>& cells) {
    return std::all_of(cells.begin() + 2, cells.end(), [](const std::string& cell) {
      return cell == "pass" || cell == "skip" || cell == "-";
    });
  };
  if (!all_rows)
    table.erase(std::remove_if(table.begin() + standings, table.end(), unremarkable), table.end());
}

std::string as_markdown(const Comparison& comparison) {
  std::vector<std::size_t> widths(comparison.table.front().size(), 3);
  for (const std::vector<std::string>& cells : comparison.table) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      widths[i] = std::clamp(markdown_cell(cells[i]).size(), widths[i], kWidestColumn);
  }
  std::string text;
  for (const std::vector<std::string>& cells : comparison.table) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      text += fmt::format("| {:{}} ", markdown_cell(cells[i]), widths[i]);
    text += "|\n";
    if (&cells != comparison.table.data()) continue;
    for (const std::size_t width : widths) text += "|" + std::string(width + 2, '-');
    text += "|\n";
  }
  return text;
}

}  // namespace accord::check
