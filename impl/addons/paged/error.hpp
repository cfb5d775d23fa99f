#pragma once

#include <accord/paged_pool.hpp>

namespace accord::paged::detail {

using Cause = Error::Cause;

inline void append(std::string& to, const std::string& part) { to += part; }
inline void append(std::string& to, unsigned long long part) { to += std::to_string(part); }

template <class... Parts>
std::string text(const Parts&... parts) {
  std::string result;
  (append(result, parts), ...);
  return result;
}

template <class... Parts>
[[noreturn]] void fail(Cause cause, const Parts&... parts) {
  throw Error(cause, text(parts...));
}

inline const char* name_of(Tier tier) {
  return tier == Tier::device ? "device" : tier == Tier::host ? "host" : "file";
}

}  // namespace accord::paged::detail
