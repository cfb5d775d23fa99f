#include "support/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::support {

struct Config::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node* value;
  std::string file;
  std::string key;

  Config child(const toml::node& inner, std::string_view name) const {
    return Config(std::make_shared<Node>(Node{document, &inner, file, std::string(name)}));
  }
};

namespace {

std::string place_of(const std::string& file, const toml::source_region& region) {
  return fmt::format("{}:{}", one_line(file), std::max(region.begin.line, 1U));
}

InputError too_deep(const std::string& place) {
  return InputError(fmt::format("{}: nested deeper than the limit of {}", place, kMaxConfigDepth));
}

// The parser bounds the depth of values but recurses without a bound on dotted keys.
void refuse_endless_keys(std::string_view text, const std::string& file) {
  int number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    if (std::count(line.begin(), line.end(), '.') > 1000) throw too_deep(fmt::format("{}:{}", file, number));
  }
}

void check_tree(const toml::node& node, const std::string& file, std::size_t depth) {
  if (depth > kMaxConfigDepth) throw too_deep(place_of(file, node.source()));
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) check_tree(item, file, depth + 1);
  } else if (const toml::table* table = node.as_table()) {
    std::vector<std::string> names;
    for (const auto& [key, value] : *table) {
      names.push_back(lower(key.str()));
      std::replace(names.back().begin(), names.back().end(), '-', '_');
      check_tree(value, file, depth + 1);
    }
    std::sort(names.begin(), names.end());
    if (const auto twin = std::adjacent_find(names.begin(), names.end()); twin != names.end()) {
      throw InputError(fmt::format("{}: the key \"{}\" is spelled in two ways in this table",
                                   place_of(file, node.source()), one_line(*twin)));
    }
  }
}

template <class Number>
std::optional<Number> whole_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

template <class Parser>
auto Config::parsed(Parser parser) const {
  const std::string written = scalar_text();
  try {
    return parser(written);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

Config Config::load(const std::string& path) { return parse(read_text_file(path, kMaxConfigBytes), path); }

Config Config::parse(std::string_view text, const std::string& file_name) {
  refuse_endless_keys(text, file_name);
  try {
    auto document = std::make_shared<const toml::table>(toml::parse(text));
    check_tree(*document, file_name, 0);
    return Config(std::make_shared<Node>(Node{document, document.get(), file_name, ""}));
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}: {}", place_of(file_name, error.source()), one_line(error.description())));
  }
}

void Config::allow_keys(const std::vector<std::string>& valid) const {
  for (const std::string& key : keys()) {
    if (std::none_of(valid.begin(), valid.end(), [&](const std::string& v) { return same_name(v, key); })) {
      throw InputError(fmt::format("{}: {}", at(key).place(), unknown_word("key", key, valid)));
    }
  }
}

std::vector<std::string> Config::keys() const {
  if (!is_table()) fail("expected a table");
  std::vector<std::string> names;
  for (const auto& entry : *node_->value->as_table()) names.emplace_back(entry.first.str());
  return names;
}

std::optional<Config> Config::find(std::string_view key) const {
  if (!is_table()) fail("expected a table");
  for (const auto& [name, value] : *node_->value->as_table()) {
    if (same_name(name.str(), key)) return node_->child(value, name.str());
  }
  return std::nullopt;
}

Config Config::at(std::string_view key) const {
  if (std::optional<Config> found = find(key)) return *found;
  fail(fmt::format("the key \"{}\" is missing", key));
}

std::vector<Config> Config::items() const {
  const toml::array* array = node_->value->as_array();
  if (array == nullptr) return {*this};
  std::vector<Config> result;
  for (const toml::node& item : *array) result.push_back(node_->child(item, node_->key));
  return result;
}

std::vector<std::string> Config::texts() const {
  std::vector<std::string> result;
  for (const Config& item : items()) result.push_back(item.text());
  return result;
}

bool Config::is_table() const { return node_->value->is_table(); }

bool Config::is_text() const { return node_->value->is_string(); }

std::string Config::text() const {
  if (!is_text()) fail("expected text in quotes");
  return node_->value->as_string()->get();
}

std::string Config::scalar_text() const {
  const toml::node& value = *node_->value;
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* real = value.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
  if (!is_text()) fail("expected a single value");
  return std::string(trim(text()));
}

bool Config::boolean() const { return choice("value", {"false", "true"}) == 1; }

std::int64_t Config::integer(std::int64_t least, std::int64_t most) const {
  const std::optional<std::int64_t> value = whole_number<std::int64_t>(scalar_text());
  if (value && *value >= least && *value <= most) return *value;
  fail(
      fmt::format("expected a whole number from {} to {}, not \"{}\"", least, most, one_line(scalar_text())));
}

double Config::number(double least, double most) const {
  const std::optional<double> value = whole_number<double>(scalar_text());
  if (value && *value >= least && *value <= most) return *value;
  fail(fmt::format("expected a number from {} to {}, not \"{}\"", least, most, one_line(scalar_text())));
}

std::size_t Config::choice(std::string_view kind, const std::vector<std::string>& valid) const {
  return parsed([&](const std::string& word) { return choose_word(kind, word, valid); });
}

std::uint64_t Config::nanoseconds() const { return parsed(parse_nanoseconds); }

std::uint64_t Config::bytes() const { return parsed(parse_bytes); }

double Config::bytes_per_second() const { return parsed(parse_bytes_per_second); }

std::string Config::place() const { return place_of(node_->file, node_->value->source()); }

void Config::fail(const std::string& message) const {
  throw InputError(
      fmt::format("{}: {}{}", place(), node_->key.empty() ? "" : one_line(node_->key) + ": ", message));
}

}  // namespace accord::support
