// The results as a table, as JSON and as a plot.
#pragma once

#include "results.hpp"

namespace accord::bench {

/// The table is Markdown, and comes in pieces so that each line can be printed when it is known.
std::string table_head(const Results& results);
std::string table_line(const Results& results, const Line& line);
std::string table_foot(const Results& results);

std::string json_report(const Results& results);

/// A bar for each ratio, as SVG.
std::string ratio_plot(const Results& results);

}  // namespace accord::bench
