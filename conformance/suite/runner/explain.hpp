// The contract as text for people.
#pragma once

#include <string>
#include <vector>

#include "runner/selection.hpp"

namespace accord::check {

std::string list_requirements(const std::vector<Selected>& selection);
std::string explain_requirement(const Requirement& requirement);
// The manual's page, in Markdown.
std::string contract_page();

}  // namespace accord::check
