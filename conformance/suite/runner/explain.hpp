// The contract as text for people.
#pragma once

#include <string>
#include <vector>

#include "runner/contract.hpp"

namespace accord::check {

std::string list_requirements(const std::vector<const Requirement*>& requirements);
std::string explain_requirement(const Requirement& requirement);
// The manual's page, in Markdown.
std::string contract_page();

}  // namespace accord::check
