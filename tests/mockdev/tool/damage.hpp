#pragma once

#include <random>
#include <string>

namespace accord::mock::test {

// Up to three insertions, deletions or replacements. Most use the text's own characters, so that the
// result often gets past the first stage of a reader.
inline std::string damaged(std::string text, std::mt19937& random) {
  for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
    const size_t at = random() % text.size();
    const char other = random() % 4 == 0 ? static_cast<char>(random()) : text[random() % text.size()];
    const size_t removed = random() % 2;
    text.replace(at, removed, random() % 3, other);
  }
  return text;
}

}  // namespace accord::mock::test
