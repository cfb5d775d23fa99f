#include "launcher/suppressions.hpp"

#include "damage.hpp"
#include "fixture.hpp"
#include "support/error.hpp"

namespace accord::mock::test {
namespace {

using Suppressions = Tool;

constexpr const char* kCleanSuppressions = R"([[suppress]]
id = "HAZARD-*"
level = "warning"
where = ["push_*", "panel.c:[0-9]"]
reason = "x"
[[suppress]]
id = 'LEAK'
reason = 'y'
)";

TEST_F(Suppressions, DamagedTextIsRefusedWithItsPlaceOrAcceptsNoOtherFinding) {
  const Finding known{.id = "HAZARD-READ-AFTER-WRITE",
                      .level = Level::warning,
                      .message = "",
                      .steps = {{"write", "upload", "", {"push_panel (panel.c:7)"}}}};
  Finding other = known;
  other.id = "BAD-SVM-FREE";
  ASSERT_TRUE(read_suppressions(support::Config::load(scenario(kCleanSuppressions))).at(0).covers(known));

  std::mt19937 random(6);
  int covering = 0;
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string text = damaged(kCleanSuppressions, random);
    const std::string path = scenario(text);
    try {
      for (const Suppression& suppression : read_suppressions(support::Config::load(path))) {
        ASSERT_THAT(suppression.reason, Not(IsEmpty())) << text;
        ASSERT_FALSE(suppression.covers(other)) << text;
        covering += suppression.covers(known) ? 1 : 0;
      }
    } catch (const support::InputError& error) {
      ASSERT_THAT(error.what(), testing::StartsWith(path + ":")) << text;
      ++refused;
    }
  }
  EXPECT_GT(covering, 50);
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace accord::mock::test
