#include "results.hpp"

#include <algorithm>
#include <cmath>

namespace accord::bench {
namespace {

std::optional<double> best_seconds(const std::vector<Cell>& cells, std::size_t first) {
  std::optional<double> best;
  for (std::size_t i = first; i < cells.size(); ++i) {
    if (cells[i].failure.empty()) best = std::min(best.value_or(INFINITY), cells[i].median());
  }
  return best;
}

}  // namespace

double Cell::median() const {
  std::vector<double> sorted = seconds;
  std::sort(sorted.begin(), sorted.end());
  return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
}

std::optional<double> Line::ratio() const {
  const std::optional<double> others = best_seconds(cells, 1);
  if (!others || !cells.front().failure.empty()) return std::nullopt;
  return *others / cells.front().median();
}

std::optional<double> Results::bandwidth_bound(const Row& row) const {
  if (row.kind != Kind::stack && row.kind != Kind::batch) return std::nullopt;
  for (const Line& line : lines) {
    const std::optional<double> seconds = best_seconds(line.cells, 0);
    // A copy both reads and writes each byte.
    if (line.row.kind == Kind::copy && seconds)
      return 2 * line.row.figure(*seconds) * row.operations() / row.least_traffic();
  }
  return std::nullopt;
}

std::vector<Summary> Results::summaries() const {
  std::vector<Summary> all;
  for (const Line& line : lines) {
    const std::optional<double> ratio = line.ratio();
    if (!ratio) continue;
    if (all.empty() || all.back().group != line.row.group) all.push_back({line.row.group, 0, 0, *ratio});
    Summary& summary = all.back();
    ++summary.rows;
    summary.geometric_mean += std::log(*ratio);
    summary.least = std::min(summary.least, *ratio);
  }
  for (Summary& summary : all) summary.geometric_mean = std::exp(summary.geometric_mean / summary.rows);
  return all;
}

}  // namespace accord::bench
