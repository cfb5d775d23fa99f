#include "support/options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::support {
namespace {

template <class Number>
std::optional<Number> decimal_in(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

template <class Number>
Number number_between(std::string_view name, const char* kind, std::string_view text, Number least,
                      Number most) {
  const std::optional<Number> value = decimal_in<Number>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(fmt::format("{} takes a {} from {} to {}, not \"{}\"", name, kind, least, most,
                               one_line(text.substr(0, 200))));
}

}  // namespace

std::uint64_t parse_integer(std::string_view name, std::string_view text, std::uint64_t least,
                            std::uint64_t most) {
  return number_between(name, "whole number", text, least, most);
}

double parse_number(std::string_view name, std::string_view text, double least, double most) {
  return number_between(name, "number", text, least, most);
}

double parse_seconds(std::string_view name, std::string_view text) {
  if (decimal_in<double>(text)) return number_between(name, "number of seconds", text, 0.0, 1e9);
  try {
    return static_cast<double>(parse_nanoseconds(text)) / 1e9;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
}

void refuse_empty_values(std::span<char* const> words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::size_t equals = word.find('=');
    const bool before_empty =
        equals == std::string_view::npos && i + 1 < words.size() && *words[i + 1] == '\0';
    if (word.starts_with('-') && (before_empty || equals == word.size() - 1))
      throw InputError(one_line(word.substr(0, equals)) + " was given an empty value");
  }
}

void require_report_files(const std::vector<FileOption>& reports, const std::vector<FileOption>& inputs) {
  std::vector<FileOption> taken = inputs;
  for (const FileOption& report : reports) {
    if (report.path.empty()) continue;
    require_writable(report.path);
    for (const FileOption& other : taken) {
      if (other.path.empty() || !same_file(report.path, other.path)) continue;
      throw InputError(
          fmt::format("{} and {} name the same file, {}", other.name, report.name, one_line(report.path)));
    }
    taken.push_back(report);
  }
}

}  // namespace accord::support
