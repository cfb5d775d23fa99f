#include "runner/contract.hpp"

#include <filesystem>
#include <set>

#include "accord/testing/functions.h"
#include "harness/registry.hpp"
#include "runner/explain.hpp"
#include "support/text.hpp"
#include "tool.hpp"

namespace accord::check {

TEST(Contract, EveryRequirementHasOneCheck) {
  std::set<std::string> ids;
  for (const Requirement& requirement : contract()) {
    EXPECT_TRUE(ids.insert(requirement.id).second) << requirement.id << " is stated twice";
    const auto cites_it = [&](const Check& check) { return check.requirement == requirement.id; };
    EXPECT_EQ(std::count_if(all_checks().begin(), all_checks().end(), cites_it), 1) << requirement.id;
  }
}

TEST(Contract, EveryCheckCitesARequirement) {
  std::set<std::string> names;
  for (const Check& check : all_checks()) {
    EXPECT_TRUE(names.insert(check.name).second) << check.name << " names two checks";
    const bool serves_the_runner = check.name.starts_with("Probe") || check.name == "RunPrograms";
    if (serves_the_runner) continue;
    EXPECT_NO_THROW(find_requirement(check.requirement)) << check.name;
  }
}

TEST(Contract, CoversEveryFunctionAndNoOther) {
#define NAME_OF(result, name, ...) #name,
  const std::set<std::string> functions = {
      ACCORD_ALL_FUNCTIONS(NAME_OF) ACCORD_ADD_ON_FUNCTIONS(NAME_OF) "c_dbcsr_timeset", "c_dbcsr_timestop"};
#undef NAME_OF
  std::set<std::string> covered;
  for (const Requirement& requirement : contract())
    covered.insert(requirement.functions.begin(), requirement.functions.end());
  EXPECT_EQ(covered, functions);
}

TEST(Contract, EveryRequirementHasAMutantInItsTopicsFolder) {
  std::set<std::string> broken;
  for (const auto& file : std::filesystem::recursive_directory_iterator(SOURCE_FOLDER "/tests/mutants")) {
    if (file.path().extension() != ".c") continue;
    const std::string text = support::read_text_file(file.path(), 1 << 20);
    const std::vector<std::string> words = support::split(text.substr(0, text.find('.')), ' ');
    const Requirement& requirement = find_requirement(words.at(2));
    EXPECT_EQ(words[1], requirement.level == Level::observed ? "Flips" : "Breaks") << file;
    EXPECT_EQ(file.path().parent_path().filename(), requirement.topic_name) << file;
    broken.insert(requirement.id);
  }
  for (const Requirement& requirement : contract())
    EXPECT_TRUE(broken.contains(requirement.id)) << requirement.id;
}

TEST(Contract, ManualPageIsCurrent) {
  EXPECT_TRUE(support::read_text_file(SOURCE_FOLDER "/docs/check/contract.md", 1 << 20) == contract_page())
      << "run: accord-check contract > docs/check/contract.md";
}

}  // namespace accord::check
