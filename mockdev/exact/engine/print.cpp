#include "exact/engine/print.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "exact/abi.hpp"

namespace accord::mock::exact {
namespace {

template <class T>
std::string formatted(const std::string& specification, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, specification.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

// `start` is the specification up to its length and conversion.
std::string element_text(const std::string& start, char conversion, const std::byte* bytes, unsigned size,
                         unsigned shown_size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, std::min(size, 8U));
  if (std::strchr("aAeEfFgG", conversion) != nullptr) {
    return formatted(start + conversion, size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                                   : std::bit_cast<double>(bits));
  }
  if (conversion == 's' || conversion == 'p')
    return formatted(start + conversion, std::bit_cast<void*>(bits));
  if (conversion == 'c') return formatted(start + 'c', static_cast<int>(bits));
  const unsigned spare = 64 - 8 * std::min(size, shown_size);
  bits <<= spare;
  const bool is_signed = conversion == 'd' || conversion == 'i';
  return formatted(start + "ll" + conversion,
                   is_signed ? static_cast<std::int64_t>(bits) >> spare : bits >> spare);
}

}  // namespace

std::string printed_text(std::string_view format, const std::byte* slots, std::string_view sizes) {
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format[at] == '%' ? format.find_first_of("%aAcdeEfFgGiopsuxX", at + 1) : at;
    if (end == at || end >= format.size() || format[end] == '%' || sizes.empty()) {
      text += format[at];
      if (end < format.size() && format[end] == '%') at = end;
      continue;
    }
    const std::size_t options_end = format.find_first_not_of("-+ #0123456789.", at + 1);
    const std::string start(format.substr(at, options_end - at));
    const std::string length(format.substr(options_end, end - options_end));
    const unsigned size = static_cast<unsigned char>(sizes.front());
    const unsigned lanes =
        length.starts_with('v') ? std::min<unsigned>(std::atoi(&length[1]), kWidestAccess / size) : 1;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      if (lane > 0) text += ',';
      text += element_text(start, format[end], slots + lane * size, size,
                           length == "hh"  ? 1
                           : length == "h" ? 2
                                           : 8);
    }
    slots += kWidestAccess;
    sizes.remove_prefix(1);
    at = end;
  }
  return text;
}

}  // namespace accord::mock::exact
