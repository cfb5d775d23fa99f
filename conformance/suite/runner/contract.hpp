// The requirements of spec/requirements/.
#pragma once

#include <string>
#include <vector>

#include "harness/interface.hpp"

namespace accord::check {

enum class Level { required, recommended, observed };

inline const std::vector<std::string> kLevelNames = {"required", "recommended", "observed"};

inline const std::string& name_of(Level level) { return kLevelNames[static_cast<int>(level)]; }

struct Capability {
  std::string name;
  std::string meaning;  // completes "It needs ..."
};

const std::vector<Capability>& capabilities();

struct Requirement {
  std::string id;
  std::string topic;
  std::string topic_name;  // one word: "life-cycle", from 10-life-cycle.toml
  Level level = Level::required;
  std::vector<Interface> interfaces;
  std::vector<Interface> recommended_for;  // where a required rule has no caller that depends on it
  std::vector<std::string> needs;
  std::vector<std::string> functions;
  std::string statement;
  std::string evidence;
  std::string impact;

  Level level_on(Interface interface) const;
  bool needs_capability(const std::string& name) const;
};

const std::vector<Requirement>& contract();
// Any letter case. Throws InputError with the nearest id.
const Requirement& find_requirement(const std::string& id);

}  // namespace accord::check
