#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runner/formats.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// The verdict, with the interfaces that it holds for if it does not hold for all.
std::string comparison_cell(const Report& report, const std::string& id) {
  const auto row =
      std::find_if(report.rows.begin(), report.rows.end(), [&](const Row& r) { return r.id == id; });
  if (row == report.rows.end()) return "-";
  const Result& worst = row->worst();
  std::set<std::string> same;
  std::set<std::string> all;
  for (const Result& result : row->results) {
    if (result.applies) all.insert(name_of(result.interface));
    const bool alike =
        result.verdict == worst.verdict || (is_failure(result.verdict) && is_failure(worst.verdict));
    if (result.applies && alike) same.insert(name_of(result.interface));
  }
  const std::string word =
      row->level == Level::observed ? support::lower(report.headline(worst)) : name_of(worst.verdict);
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
  const auto add_row = [&](const std::string& name, const std::string& level, const auto& cell_of) {
    table.push_back({name, level});
    for (const Report& report : reports) table.back().push_back(cell_of(report));
  };
  add_row("", "Level", [](const Report& report) { return report.label; });
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    add_row(kInterfaceNames[i], "",
            [&](const Report& report) { return name_of(report.standing(static_cast<Interface>(i))); });
  }
  std::set<std::string> seen;
  for (const Report& source : reports) {
    for (const Row& row : source.rows) {
      if (!seen.insert(row.id).second) continue;
      add_row(row.id, name_of(row.level),
              [&](const Report& report) { return comparison_cell(report, row.id); });
      const auto unremarkable = [](const std::string& cell) {
        return cell == "pass" || cell == "skip" || cell == "-";
      };
      if (!all_rows && std::all_of(table.back().begin() + 2, table.back().end(), unremarkable))
        table.pop_back();
    }
  }
}

std::string as_markdown(const Comparison& comparison) {
  std::vector<std::size_t> widths(comparison.table.front().size(), 3);
  for (const std::vector<std::string>& cells : comparison.table) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      widths[i] = std::max(widths[i], markdown_cell(cells[i]).size());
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
