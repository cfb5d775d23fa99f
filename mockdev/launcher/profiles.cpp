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

std::optional<std::string> base_profile(const support::Config& file) {
  const std::optional<support::Config> base = file.find("profile");
  if (!base) return std::nullopt;
  const std::vector<std::string> names = profile_names();
  return names[base->choice("profile", names)];
}

// The settings that describe the machine, without those of one run.
std::string machine_text(const std::string& profile, const support::Config* scenario) {
  Settings all;
  apply_profile(profile, all);
  if (scenario != nullptr) apply_scenario(*scenario, all);
  Settings machine;
  machine.device = all.device;
  machine.driver = all.driver;
  machine.timing = all.timing;
  return scenario_text(machine);
}

std::string apply_profile_chain(const std::string& name, Settings& settings, size_t depth) {
  const bool is_path = is_profile_path(name);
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

bool is_profile_path(const std::string& name) { return support::lower(name).ends_with(".toml"); }

std::string profile_under(const support::Config& scenario) {
  if (const std::optional<std::string> base = base_profile(scenario)) return *base;
  const std::string wanted = machine_text(kDefaultProfile, &scenario);
  for (const std::string& name : profile_names()) {
    if (machine_text(name, nullptr) == wanted) return name;
  }
  return kDefaultProfile;
}

std::string profile_line(const std::string& name) {
  const auto installed = is_profile_path(name) ? base_profile(support::Config::load(name)) : name;
  return installed ? "profile = \"" + *installed + "\"\n" : "";
}

std::string apply_profile(const std::string& name, Settings& settings) {
  return apply_profile_chain(name, settings, 0);
}

}  // namespace accord::mock
