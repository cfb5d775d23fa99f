#pragma once

#include "../tool/fixture.hpp"

namespace accord::mock::test {

class HazardsFound : public Tool {
 protected:
  int hazard(const char* name, Strings options = {}, bool mended = false) {
    options.insert(options.end(), {"--", MOCK_CLIENT, name});
    if (mended) options.emplace_back("mended");
    return mock(options);
  }

  // The buggy client has this one finding, and its twin has none.
  void expect_twins(const char* name, const char* id, int status, const Strings& options = {}) {
    SCOPED_TRACE(name + (" " + testing::PrintToString(options)));
    EXPECT_EQ(hazard(name, options, true), 0) << outcome.output;
    EXPECT_THAT(findings(), IsEmpty()) << outcome.output;
    EXPECT_EQ(hazard(name, options), status) << outcome.output;
    EXPECT_THAT(findings(), ElementsAre(id)) << outcome.output;
  }

  // The first finding has a step in this role, at the line that the client printed or just after it.
  void expect_line_in(const char* role, int later = 0) const {
    const int line = std::stoi(outcome.output.substr(outcome.output.find("line ") + 5)) + later;
    const Json steps = first_finding()["steps"];
    const auto matches = [&](const Json& step) { return step["role"] == role && step["line"] == line; };
    EXPECT_TRUE(std::any_of(steps.begin(), steps.end(), matches)) << role << " at " << line << "\n"
                                                                  << outcome.output;
  }

  Json first_finding() const { return report()["findings"][0]; }
};

}  // namespace accord::mock::test
