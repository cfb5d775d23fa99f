// What was measured, and the figures derived from it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rows.hpp"

namespace accord::bench {

struct Cell {
  std::vector<double> seconds;  ///< One for each round.
  std::string failure;          ///< If not empty, there is no figure.

  double median() const;
};

struct Line {
  Row row;
  std::vector<Cell> cells;  ///< One for each backend.

  /// How many times faster the first backend is than the fastest other.
  std::optional<double> ratio() const;
};

struct Summary {
  std::string group;
  int rows = 0;  ///< Those that have a ratio.
  double geometric_mean = 0;
  double least = 0;
};

struct Results {
  std::string command;
  std::vector<std::string> backends;
  std::vector<Line> lines;

  /// The GFLOP/s at which the row's least traffic would move as fast as the best device copy.
  std::optional<double> bandwidth_bound(const Row& row) const;
  std::vector<Summary> summaries() const;
};

}  // namespace accord::bench
