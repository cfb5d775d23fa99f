#include "launcher/profiles.hpp"

#include <algorithm>
#include <filesystem>

#include "config/scenario.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

std::string profile_folder() { return support::beside_program(ACCORD_BIN_TO_PROFILES); }

std::string apply_profile_chain(const std::string& name, Settings& settings, size_t depth) {
  const bool is_path = support::lower(name).ends_with(".toml");
  const std::vector<std::string> names = profile_names();
  if (depth > names.size()) throw support::InputError("profile " + name + " is based on itself");
  std::string chosen = is_path ? name : names[support::choose_word("profile", name, names)];
  const auto file = support::Config::load(is_path ? name : profile_folder() + "/" + chosen + ".toml");
  if (const std::optional<std::string> base = base_profile(file))
    apply_profile_chain(*base, settings, depth + 1);
  apply_scenario(file, settings);
  return chosen;
}

}  // namespace

std::vector<std::string> profile_names() {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(profile_folder(), ignored)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  if (names.empty()) throw support::InputError("the profiles are missing from " + profile_folder());
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<std::string> base_profile(const support::Config& file) {
  const std::optional<support::Config> base = file.find("profile");
  if (!base) return std::nullopt;
  const std::vector<std::string> names = profile_names();
  return names[base->choice("profile", names)];
}

std::string apply_profile(const std::string& name, Settings& settings) {
  return apply_profile_chain(name, settings, 0);
}

}  // namespace accord::mock
