#include "report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace accord::bench {
namespace {

constexpr std::size_t kMinColumnWidth = 9;

std::string figure_text(double value) {
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2);
}

std::string table_row(const Results& results, const std::string& name, const char* unit,
                      const std::vector<std::string>& cells, const std::string& ratio,
                      const std::string& bound) {
  std::string row = fmt::format("| {:<31} | {:<7} |", name, unit);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    row += fmt::format(" {:>{}} |", cells[i], std::max(results.backends[i].size(), kMinColumnWidth));
  }
  return row + fmt::format(" {:>7} | {:>7} |\n", ratio, bound);
}

nlohmann::ordered_json number_or_null(std::optional<double> value) {
  return value ? nlohmann::ordered_json(*value) : nullptr;
}

}  // namespace

std::string table_head(const Results& results) {
  return table_row(results, "Workload", "Unit", results.backends, "Ratio", "Bound") +
         table_row(results, "---", "---", std::vector<std::string>(results.backends.size(), "--:"),
                   "--:", "--:");
}

std::string table_line(const Results& results, const Line& line) {
  std::vector<std::string> cells;
  cells.reserve(line.cells.size());
  for (const Cell& cell : line.cells) {
    cells.push_back(cell.failure.empty() ? figure_text(line.row.figure(cell.median())) : "failed");
  }
  const std::optional<double> ratio = line.ratio(), bound = results.bandwidth_bound(line.row);
  return table_row(results, line.row.id(), line.row.unit(), cells, ratio ? fmt::format("{:.2f}", *ratio) : "",
                   bound ? figure_text(*bound) : "");
}

std::string table_foot(const Results& results) {
  std::string foot = "\n";
  for (const Summary& summary : results.summaries()) {
    foot += fmt::format("{}: geometric mean {:.2f}, least {:.2f}, over {} of its rows\n", summary.group,
                        summary.geometric_mean, summary.least, summary.rows);
  }
  for (const Line& line : results.lines) {
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      const std::string& failure = line.cells[i].failure;
      if (!failure.empty())
        foot += fmt::format("{} on {}: {}\n", results.backends[i], line.row.id(), failure);
    }
  }
  return foot;
}

std::string json_report(const Results& results) {
  using Json = nlohmann::ordered_json;
  Json rows = Json::array(), groups = Json::array();
  for (const Line& line : results.lines) {
    Json cells = Json::array();
    for (const Cell& cell : line.cells) {
      cells.push_back(cell.failure.empty()
                          ? Json{{"value", line.row.figure(cell.median())}, {"seconds", cell.seconds}}
                          : Json{{"failure", cell.failure}});
    }
    rows.push_back({{"id", line.row.id()},
                    {"unit", line.row.unit()},
                    {"results", cells},
                    {"ratio", number_or_null(line.ratio())},
                    {"bound", number_or_null(results.bandwidth_bound(line.row))}});
  }
  for (const Summary& summary : results.summaries()) {
    groups.push_back({{"id", summary.group},
                      {"rows", summary.rows},
                      {"geometric_mean", summary.geometric_mean},
                      {"least", summary.least}});
  }
  const Json report = {{"format", 1},
                       {"command", results.command},
                       {"backends", results.backends},
                       {"rows", rows},
                       {"groups", groups}};
  return report.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace accord::bench
