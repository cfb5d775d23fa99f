#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report.hpp"
#include "support/text.hpp"

namespace accord::bench {
namespace {

constexpr int kPlotWidth = 760;
constexpr int kLabelWidth = 190;
constexpr int kTop = 66;
constexpr int kPitch = 15;
// The axis is logarithmic, so that half as fast and twice as fast look alike. Longer bars are cut.
constexpr int kMinPower = -1;
constexpr int kMaxPower = 3;

double plot_x(double ratio) {
  const double power = std::clamp<double>(std::log2(ratio), kMinPower, kMaxPower);
  return kLabelWidth + (power - kMinPower) / (kMaxPower - kMinPower) * (kPlotWidth - kLabelWidth - 60);
}

std::string plot_text(double x, int y, const char* anchor, const std::string& text) {
  return fmt::format("<text x='{:.0f}' y='{}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     support::markup_escaped(text));
}

std::string plot_bar(const Line& line, int y) {
  const std::string label = plot_text(kLabelWidth - 8, y + 10, "end", line.row.id());
  const std::optional<double> ratio = line.ratio();
  if (!ratio) return label + plot_text(plot_x(1) + 5, y + 10, "start", "no ratio");
  const double left = std::min(plot_x(1), plot_x(*ratio)), right = std::max(plot_x(1), plot_x(*ratio));
  return label +
         fmt::format("<rect x='{:.1f}' y='{}' width='{:.1f}' height='{}' fill='{}'/>\n", left, y + 1,
                     right - left, kPitch - 4, *ratio >= 1 ? "#2b6cb0" : "#c05621") +
         plot_text(right + 5, y + 10, "start", fmt::format("{:.2f}", *ratio));
}

}  // namespace

std::string ratio_plot(const Results& results) {
  std::string bars;
  int y = kTop;
  for (std::size_t i = 0; i < results.lines.size(); ++i, y += kPitch) {
    if (i > 0 && results.lines[i].row.group != results.lines[i - 1].row.group) y += kPitch / 2;
    bars += plot_bar(results.lines[i], y);
  }
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='11'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
      kPlotWidth, y + 12);
  const std::vector<std::string> others(results.backends.begin() + 1, results.backends.end());
  svg += "<g font-size='14'>" +
         plot_text(10, 22, "start",
                   fmt::format("Speed of {}, relative to the best of {}", results.backends.front(),
                               support::join(others, ", "))) +
         "</g>\n";
  for (int power = kMinPower; power <= kMaxPower; ++power) {
    const double ratio = std::exp2(power);
    svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='{}'/>\n", plot_x(ratio), kTop - 6, y,
                       power == 0 ? "#333" : "#ddd");
    svg += plot_text(plot_x(ratio), kTop - 12, "middle",
                     fmt::format("{}x{}", ratio, power == kMaxPower ? " or more" : ""));
  }
  return svg + bars + "</svg>\n";
}

}  // namespace accord::bench
