#include "support/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::support {
namespace {

struct Unit {
  std::string name;
  double factor;
};

const std::vector<Unit>& time_units() {
  static const std::vector<Unit> units = {{"ns", 1},  {"us", 1e3},   {"ms", 1e6},
                                          {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}};
  return units;
}

std::vector<Unit> size_units(const std::string& suffix) {
  std::vector<Unit> units = {{"B", 1},        {"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9},    {"TB", 1e12},
                             {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};
  for (Unit& unit : units) unit.name += suffix;
  return units;
}

std::string plain_unit(std::string_view written) {
  std::string unit(trim(written));
  std::erase(unit, ' ');
  for (const std::string_view micro : {"\u00B5", "\u03BC", "\u039C"}) {
    if (unit.starts_with(micro)) unit.replace(0, micro.size(), "u");
  }
  return unit;
}

double quantity(std::string_view written, const std::vector<Unit>& units, bool needs_unit,
                const char* example) {
  std::string_view text = trim(written);
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto refusal = [&](const std::string& why) {
    return InputError(fmt::format("\"{}\": {}", one_line(written.substr(0, 200)), why));
  };
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number) || number < 0) {
    throw refusal(fmt::format("expected a quantity of 0 or more, such as \"{}\"", example));
  }
  const std::string unit = plain_unit(text.substr(end - text.data()));
  if (unit.starts_with(',')) throw refusal("write the number with a decimal point and no commas");
  if (unit.empty() && needs_unit && number != 0) {
    throw refusal(fmt::format("a unit is missing, as in \"{}\"", example));
  }
  if (!unit.empty()) {
    std::vector<std::string> names(units.size());
    std::transform(units.begin(), units.end(), names.begin(), [](const Unit& u) { return u.name; });
    number *= units[choose_word("unit", unit, names)].factor;
  }
  if (number >= 0x1p63) throw refusal("too large");
  return number;
}

std::string in_largest_unit(double value, const std::vector<Unit>& units) {
  const auto unit =
      std::find_if(units.rbegin(), units.rend() - 1, [&](const Unit& u) { return value >= u.factor; });
  return fmt::format("{:.4g} {}", value / unit->factor, unit->name);
}

}  // namespace

std::uint64_t parse_nanoseconds(std::string_view text) {
  return std::llround(quantity(text, time_units(), true, "5 us"));
}

std::uint64_t parse_bytes(std::string_view text) {
  return std::llround(quantity(text, size_units(""), false, "64 MiB"));
}

double parse_bytes_per_second(std::string_view text) {
  return quantity(text, size_units("/s"), true, "12.5 GB/s");
}

std::string format_nanoseconds(std::uint64_t nanoseconds) {
  return in_largest_unit(static_cast<double>(nanoseconds), time_units());
}

std::string format_bytes(std::uint64_t bytes) {
  std::vector<Unit> units = size_units("");
  std::erase_if(units, [](const Unit& unit) { return unit.name.size() == 2; });
  return in_largest_unit(static_cast<double>(bytes), units);
}

}  // namespace accord::support
