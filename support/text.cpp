#include "support/text.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "support/error.hpp"

namespace accord::support {
namespace {

std::string canonical_name(std::string_view name) {
  std::string result = lower(trim(name));
  std::replace(result.begin(), result.end(), '-', '_');
  return result;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < to.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == to[j] ? 0 : 1)});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

// Characters that move, reorder or hide text, and those that XML forbids.
bool is_invisible(std::uint32_t code) {
  constexpr auto kRanges = std::to_array<std::pair<std::uint32_t, std::uint32_t>>({
      {0x0000, 0x001F},    // C0 controls
      {0x007F, 0x009F},    // delete, and C1 controls
      {0x00AD, 0x00AD},    // soft hyphen
      {0x061C, 0x061C},    // Arabic letter mark
      {0x180E, 0x180E},    // Mongolian vowel separator
      {0x200B, 0x200F},    // zero widths, and direction marks
      {0x2028, 0x202E},    // line and paragraph separators, embeddings and overrides
      {0x2060, 0x206F},    // word joiner, invisible operators and isolates
      {0xFEFF, 0xFEFF},    // byte-order mark
      {0xFFF9, 0xFFFB},    // annotations
      {0xFFFE, 0xFFFF},    // not characters
      {0xE0000, 0xE007F},  // tags
  });
  return std::any_of(kRanges.begin(), kRanges.end(),
                     [code](const auto& range) { return code >= range.first && code <= range.second; });
}

std::string spelled_out(std::string_view text, bool keep_layout) {
  std::string result;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    for (const char* const valid_end = utf8::find_invalid(at, end); at != valid_end;) {
      const char* const start = at;
      const std::uint32_t code = utf8::unchecked::next(at);
      if (code == '\n' || code == '\t') {
        result += keep_layout ? std::string(start, at) : code == '\n' ? "\\n" : "\\t";
      } else if ((code >= ' ' && code <= '~') || !is_invisible(code)) {
        result.append(start, at);
      } else {
        result += code < 0x80 ? fmt::format("\\x{:02X}", code) : fmt::format("\\u{:04X}", code);
      }
    }
    if (at != end) result += fmt::format("\\x{:02X}", static_cast<unsigned char>(*at++));
  }
  return result;
}

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=:,./@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
  return result;
}

std::string_view trim(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00A0", "\u2009", "\u202F"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string result;
  for (const std::string& word : words) result.append(&word == words.data() ? "" : separator).append(word);
  return result;
}

bool same_name(std::string_view left, std::string_view right) {
  return canonical_name(left) == canonical_name(right);
}

std::string nearest_word(std::string_view word, const std::vector<std::string>& valid) {
  const std::string wanted = canonical_name(word.substr(0, 200));
  const auto nearest = std::min_element(valid.begin(), valid.end(), [&](const auto& a, const auto& b) {
    return edit_distance(wanted, canonical_name(a)) < edit_distance(wanted, canonical_name(b));
  });
  return nearest == valid.end() ? "" : *nearest;
}

std::string unknown_word(std::string_view kind, std::string_view word,
                         const std::vector<std::string>& valid) {
  std::string message = fmt::format("unknown {} \"{}\"", kind, one_line(word.substr(0, 200)));
  if (!valid.empty()) message += fmt::format("; did you mean \"{}\"?", nearest_word(word, valid));
  if (valid.size() > 1 && valid.size() <= 12) message += fmt::format(" (valid: {})", join(valid, ", "));
  return message;
}

std::size_t choose_word(std::string_view kind, std::string_view word, const std::vector<std::string>& valid) {
  const auto found =
      std::find_if(valid.begin(), valid.end(), [&](const auto& v) { return same_name(v, word); });
  if (found == valid.end()) throw InputError(unknown_word(kind, word, valid));
  return found - valid.begin();
}

std::string printable(std::string_view text) { return spelled_out(text, true); }

std::string one_line(std::string_view text) { return spelled_out(text, false); }

std::string markup_escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    const bool special = std::string_view("<>&\"'\n\t").find(c) != std::string_view::npos;
    result += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return result;
}

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::transform(words.begin(), words.end(), quoted.begin(), shell_word);
  return join(quoted, " ");
}

}  // namespace accord::support
