#include "runner/contract.hpp"

#include <algorithm>

#include "embedded_files.hpp"
#include "support/config.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

std::vector<Interface> read_interfaces(const support::Config& list) {
  std::vector<Interface> interfaces;
  for (const support::Config& item : list.items()) {
    interfaces.push_back(static_cast<Interface>(item.choice("interface", kInterfaceNames)));
  }
  return interfaces;
}

std::vector<std::string> read_needs(const support::Config& list) {
  std::vector<std::string> names;
  for (const Capability& capability : capabilities()) names.push_back(capability.name);
  std::vector<std::string> needs;
  for (const support::Config& item : list.items()) needs.push_back(names[item.choice("capability", names)]);
  return needs;
}

Requirement read_requirement(const support::Config& table, const std::string& topic) {
  table.allow_keys({"id", "level", "interfaces", "recommended_for", "needs", "functions", "statement",
                    "evidence", "impact"});
  Requirement requirement;
  requirement.id = table.at("id").text();
  requirement.topic = topic;
  requirement.level = static_cast<Level>(table.at("level").choice("level", kLevelNames));
  requirement.interfaces = read_interfaces(table.at("interfaces"));
  if (const auto list = table.find("recommended_for")) requirement.recommended_for = read_interfaces(*list);
  if (const auto list = table.find("needs")) requirement.needs = read_needs(*list);
  requirement.functions = table.at("functions").texts();
  requirement.statement = table.at("statement").text();
  requirement.evidence = table.at("evidence").text();
  requirement.impact = table.at("impact").text();
  return requirement;
}

std::vector<std::string> requirement_ids() {
  std::vector<std::string> ids;
  for (const Requirement& requirement : contract()) ids.push_back(requirement.id);
  return ids;
}

}  // namespace

const std::vector<Capability>& capabilities() {
  static const std::vector<Capability> all = {
      {"device-calls",
       "calls that choose and describe a device, which ACC always has and offload has in `libxstream_*`"},
      {"both-runtimes", "both the offload and the ACC interface in one library"},
      {"two-devices", "at least two devices"},
      {"no-device", "a backend that finds no device"},
      {"large-memory", "one allocation of more than 4 GiB"},
      {"fp64", "a device with double precision"},
      {"mock", "the mock device (`--mock`)"}};
  return all;
}

Level Requirement::level_on(Interface interface) const {
  return std::count(recommended_for.begin(), recommended_for.end(), interface) > 0 ? Level::recommended
                                                                                   : level;
}

bool Requirement::needs_capability(const std::string& name) const {
  return std::count(needs.begin(), needs.end(), name) > 0;
}

const std::vector<Requirement>& contract() {
  static const std::vector<Requirement> all = [] {
    std::vector<Requirement> requirements;
    for (const auto& [name, text] : embedded_files()) {
      if (!name.ends_with(".toml")) continue;
      const support::Config file = support::Config::parse(text, std::string(name));
      file.allow_keys({"topic", "requirement"});
      for (const support::Config& table : file.at("requirement").items()) {
        requirements.push_back(read_requirement(table, file.at("topic").text()));
        const std::size_t begin = name.find('-') + 1;
        requirements.back().topic_name = name.substr(begin, name.rfind('.') - begin);
      }
    }
    return requirements;
  }();
  return all;
}

const Requirement& find_requirement(const std::string& id) {
  return contract()[support::choose_word("requirement", id, requirement_ids())];
}

}  // namespace accord::check
