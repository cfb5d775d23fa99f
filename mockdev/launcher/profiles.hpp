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
// The profile that a file names as its starting point.
std::optional<std::string> base_profile(const support::Config& file);
// Takes a name, or the path of a .toml file, and returns it in its usual spelling. Throws InputError.
std::string apply_profile(const std::string& name, Settings& settings);

}  // namespace accord::mock
