// The scenario files that are installed with the mock.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "support/config.hpp"

namespace accord::mock {

inline constexpr const char* kDefaultProfile = "h100";

std::vector<std::string> profile_names();
bool is_profile_path(const std::string& name);
// The profile that a scenario names as its starting point, or is a copy of; otherwise the default.
std::string profile_under(const support::Config& scenario);
// The line with which a scenario names the installed profile behind this one, if there is any.
std::string profile_line(const std::string& name);
// Takes a name, or the path of a .toml file, and returns it in its usual spelling. Throws InputError.
std::string apply_profile(const std::string& name, Settings& settings);

}  // namespace accord::mock
