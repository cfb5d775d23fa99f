// TOML files that people write. Keys match as same_name() does, and every error is an InputError that
// starts with the file and the line.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace accord::support {

inline constexpr std::size_t kMaxConfigBytes = 1 << 20;
inline constexpr std::size_t kMaxConfigDepth = 32;

// One value of a file, which it keeps alive. An accessor of the wrong type throws.
class Config {
 public:
  static Config load(const std::string& path);
  static Config parse(std::string_view text, const std::string& file_name);

  // Tables.
  void allow_keys(const std::vector<std::string>& valid) const;
  std::vector<std::string> keys() const;
  std::optional<Config> find(std::string_view key) const;
  Config at(std::string_view key) const;

  // The elements of an array. Any other value counts as an array of one, so [fault] reads as [[fault]].
  std::vector<Config> items() const;
  std::vector<std::string> texts() const;

  bool is_table() const;
  bool is_text() const;
  std::string text() const;
  // These three also accept their value in quotes.
  bool boolean() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  double number(double least, double most) const;
  // The position of this name among the valid ones.
  std::size_t choice(std::string_view kind, const std::vector<std::string>& valid) const;
  std::uint64_t nanoseconds() const;
  std::uint64_t bytes() const;
  double bytes_per_second() const;

  // "file:line".
  std::string place() const;
  [[noreturn]] void fail(const std::string& message) const;

 private:
  struct Node;
  explicit Config(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
  std::string scalar_text() const;
  template <class Parser>
  auto parsed(Parser parser) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace accord::support
