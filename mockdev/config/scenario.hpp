// Scenario files. A profile is a scenario that comes with the mock.
#pragma once

#include <string>

#include "config/settings.hpp"
#include "support/config.hpp"

namespace accord::mock {

// Changes what the file mentions. The caller deals with its "profile" key. Throws InputError.
void apply_scenario(const support::Config& file, Settings& settings);

// "2:15" is command 15 of queue 2.
std::optional<CommandNumber> parse_command_number(std::string_view text);

// A scenario with every key and its meaning, which apply_scenario reads back exactly.
std::string scenario_text(const Settings& settings);

}  // namespace accord::mock
