#include "opencl/recipe.hpp"

#include <charconv>

namespace accord::mock {
namespace {

// The rest is a sequence of numbers, each ended by a colon, and of texts, each after its length.
constexpr std::string_view kBinaryMagic = "accord-mock program 1\n";

class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : rest_(bytes) {}

  std::size_t number() {
    std::size_t value = 0;
    const char* limit = rest_.data() + rest_.size();
    const auto [end, error] = std::from_chars(rest_.data(), limit, value);
    good_ = good_ && error == std::errc() && end != limit && *end == ':';
    if (good_) rest_.remove_prefix(end + 1 - rest_.data());
    return good_ ? value : 0;
  }

  std::string text() {
    const std::size_t size = number();
    good_ = good_ && size <= rest_.size();
    if (!good_) return {};
    std::string result(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return result;
  }

  bool good() const { return good_; }
  bool at_end() const { return good_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool good_ = true;
};

}  // namespace

std::string binary_of(const Recipe& recipe) {
  if (recipe.type == CL_PROGRAM_BINARY_TYPE_NONE) return {};
  std::string bytes(kBinaryMagic);
  const auto number = [&bytes](std::size_t value) { bytes += std::to_string(value) + ":"; };
  const auto text = [&](const std::string& value) {
    number(value.size());
    bytes += value;
  };
  number(recipe.type);
  number(recipe.linked ? 1 : 0);
  text(recipe.link_options);
  number(recipe.units.size());
  for (const Recipe::Unit& unit : recipe.units) {
    text(unit.source);
    text(unit.options);
    number(unit.headers.size());
    for (const Recipe::Header& header : unit.headers) {
      text(header.name);
      text(header.source);
    }
  }
  return bytes;
}

std::optional<Recipe> recipe_in(std::string_view binary) {
  if (!binary.starts_with(kBinaryMagic)) return std::nullopt;
  BinaryReader reader(binary.substr(kBinaryMagic.size()));
  Recipe recipe;
  recipe.type = static_cast<cl_program_binary_type>(reader.number());
  recipe.linked = reader.number() != 0;
  recipe.link_options = reader.text();
  for (std::size_t units = reader.number(); units > 0 && reader.good(); --units) {
    Recipe::Unit& unit = recipe.units.emplace_back(Recipe::Unit{reader.text(), reader.text()});
    for (std::size_t headers = reader.number(); headers > 0 && reader.good(); --headers) {
      unit.headers.push_back({reader.text(), reader.text()});
    }
  }
  const bool known = recipe.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                     recipe.type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                     recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  if (!reader.at_end() || !known || recipe.units.empty()) return std::nullopt;
  return recipe;
}

}  // namespace accord::mock
