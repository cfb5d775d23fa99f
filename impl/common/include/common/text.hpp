// Building messages and build options from parts.
#pragma once

#include <sstream>
#include <string>

namespace accord::impl {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());  // An application's digit grouping would corrupt build options.
  (out << ... << parts);
  return out.str();
}

}  // namespace accord::impl
