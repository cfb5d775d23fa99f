// Text files that the build copies into the program, so that it needs nothing beside it.
#pragma once

#include <map>
#include <string_view>

namespace accord::check {

// Contents by file name.
const std::map<std::string_view, std::string_view>& embedded_files();

inline std::string_view embedded_file(std::string_view name) { return embedded_files().at(name); }

}  // namespace accord::check
