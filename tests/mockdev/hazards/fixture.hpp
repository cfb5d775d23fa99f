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

  Json first_finding() const { return report()["findings"][0]; }
};

}  // namespace accord::mock::test
