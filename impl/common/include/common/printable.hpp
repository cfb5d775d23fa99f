// Makes text from drivers and callers safe for a terminal.
#pragma once

#include <algorithm>
#include <cstdio>
#include <locale>
#include <string>
#include <string_view>

namespace accord::impl {

/// The text, with control characters, line breaks, direction marks and bytes that are not UTF-8 as escapes.
inline std::string printable(std::string_view raw) {
  constexpr std::pair<char32_t, char32_t> kUnsafe[] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},
                                                       {0x200b, 0x200f}, {0x2028, 0x202e}, {0x2060, 0x206f},
                                                       {0xfeff, 0xfeff}};
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(raw.begin(), raw.end());
  std::string shown;
  for (const char8_t *at = bytes.data(), *end = at + bytes.size(), *next = at; at != end; at = next) {
    std::mbstate_t state{};
    char32_t letter = 0;
    char32_t* stored = nullptr;
    utf8.in(state, at, end, next, &letter, &letter + 1, stored);
    const bool valid = stored != &letter;
    if (!valid) {
      letter = *at;
      next = at + 1;
    }
    const auto holds_letter = [&](const auto& range) {
      return range.first <= letter && letter <= range.second;
    };
    if (valid && std::ranges::none_of(kUnsafe, holds_letter)) {
      shown.append(at, next);
    } else {
      char escape[16];
      std::snprintf(escape, sizeof escape, next - at == 1 ? "\\x%02x" : "\\u%04x",
                    static_cast<unsigned>(letter));
      shown += escape;
    }
  }
  return shown;
}

}  // namespace accord::impl
