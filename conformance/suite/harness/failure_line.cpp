#include <fmt/format.h>

#include <optional>
#include <string_view>

#include "harness/verdict.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// Takes the first line off the text, if it begins with the label, and returns the rest of that line.
std::optional<std::string_view> take_line(std::string_view& text, std::string_view label) {
  if (!text.starts_with(label)) return std::nullopt;
  const std::size_t end = std::min(text.find('\n'), text.size());
  const std::string_view line = text.substr(label.size(), end - label.size());
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

}  // namespace

std::string failure_line(const std::string& text) {
  // Some versions of GoogleTest end it with a new line.
  std::string_view message = support::trim(text);
  if (take_line(message, "Failed")) return std::string(message);
  const auto value = take_line(message, "Value of: ");
  const auto expected = take_line(message, "Expected: ");
  const auto actual = take_line(message, "  Actual: ");
  if (!value || !expected || !actual) return std::string(support::trim(text));

  const std::string_view what = message.empty() ? *value : message;
  // A container's first elements say less than the matcher's explanation, which follows them.
  if (const std::size_t end = actual->rfind("}, "); actual->starts_with('{') && end != std::string_view::npos)
    return fmt::format("{}: {}", what, actual->substr(end + 3));
  return fmt::format("{}: got {}, expected one that {}", what, actual->substr(0, actual->find(" (of type ")),
                     *expected);
}

}  // namespace accord::check
