#include "support/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::support {
namespace {

// Counts what a parser meets, and keeps none of it.
class JsonCounter final : public nlohmann::json::json_sax_t {
 public:
  JsonCounter(const std::string& path, const JsonLimits& limits) : path_(path), limits_(limits) {}

  bool null() override { return count_value(); }
  bool boolean(bool) override { return count_value(); }
  bool number_integer(number_integer_t) override { return count_value(); }
  bool number_unsigned(number_unsigned_t) override { return count_value(); }
  bool number_float(number_float_t, const string_t&) override { return count_value(); }
  bool string(string_t&) override { return count_value(); }
  bool binary(binary_t&) override { return count_value(); }
  bool start_object(std::size_t) override { return descend(); }
  bool start_array(std::size_t) override { return descend(); }
  bool end_object() override { return ascend(); }
  bool end_array() override { return ascend(); }

  bool key(string_t&) override {
    if (++keys_.back() > limits_.keys) refuse(fmt::format("an object has more than {} keys", limits_.keys));
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) override {
    const std::string_view message = error.what();
    refuse("not JSON: " + one_line(message.substr(message.find(' ') + 1, 200)));
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(one_line(path_) + ": " + cause);
  }

  bool count_value() {
    if (++values_ > limits_.values) refuse(fmt::format("it has more than {} values", limits_.values));
    return true;
  }

  bool descend() {
    if (keys_.size() == limits_.depth) refuse(fmt::format("it is nested deeper than {}", limits_.depth));
    keys_.push_back(0);
    return count_value();
  }

  bool ascend() {
    keys_.pop_back();
    return true;
  }

  const std::string& path_;
  const JsonLimits& limits_;
  std::size_t values_ = 0;
  std::vector<std::size_t> keys_;  // for each open array or object
};

// The parser keeps several copies of a token, and of the space before it, for its error message.
void refuse_endless_tokens(std::string_view text, const std::string& path) {
  constexpr std::size_t kLongest = 4 << 20;
  bool quoted = false;
  for (std::size_t at = 0, start = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      quoted = !quoted;
      start = at;
    } else if (text[at] == ',' && !quoted) {
      start = at;
    }
    if (at - start > kLongest) throw InputError(one_line(path) + ": a value is longer than 4 MiB");
  }
}

}  // namespace

std::string read_json_text(const std::string& path, const JsonLimits& limits) {
  std::string text = read_text_file(path, limits.bytes);
  refuse_endless_tokens(text, path);
  JsonCounter counter(path, limits);
  nlohmann::json::sax_parse(text, &counter);
  return text;
}

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace accord::support
