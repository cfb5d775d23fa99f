#pragma once

#include <string>

namespace accord::support {

struct JsonLimits {
  std::size_t bytes = 64 << 20;
  std::size_t depth = 32;
  std::size_t values = 2'000'000;  // each takes up to 100 bytes once parsed, however short it is in the file
  std::size_t keys = 1000;         // of one object, which an ordered parser searches for each new key
};

// The text of a file that holds valid JSON within the limits, and so is safe to parse. Refusing one takes
// little more memory than its text. Throws InputError, which names the file.
std::string read_json_text(const std::string& path, const JsonLimits& limits = {});

// In quotes, with any bytes that are not UTF-8 replaced.
std::string json_string(const std::string& text);

}  // namespace accord::support
