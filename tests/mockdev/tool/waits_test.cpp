#include "fixture.hpp"

namespace accord::mock::test {
namespace {

using Waits = Tool;

TEST_F(Waits, ADeadlockNamesItsCycleAndFailsTheWait) {
  EXPECT_EQ(client("deadlock"), 3);
  EXPECT_THAT(outcome.output, testing::StartsWith("-14\n"));
  EXPECT_THAT(findings(), ElementsAre("WAIT-NEVER-ENDS"));
  EXPECT_THAT(report()["findings"][0]["details"].get<Strings>(),
              ElementsAre("clWaitForEvents waits for marker (command 1 of queue 1)",
                          "which waits for fill (command 1 of queue 2)", "which waits for user event 1",
                          "which the host cannot set while it is in clWaitForEvents"));
}

TEST_F(Waits, WithOtherThreadsADeadlockIsFoundOncePatienceEnds) {
  EXPECT_EQ(client("deadlock-in-thread", {"--scenario", scenario("patience = '50 ms'")}), 3);
  EXPECT_THAT(findings(), ElementsAre("WAIT-NEVER-ENDS"));
}

TEST_F(Waits, AnEndlessStallIsNoHang) {
  EXPECT_EQ(client("good", {"--fault", "stall:nth=40,delay=forever", "--scenario", scenario("patience = 0")}),
            3);
  EXPECT_THAT(outcome.output, HasSubstr("stalled for ever"));
}

TEST_F(Waits, AMissingFlushIsFoundOnADriverThatNeedsIt) {
  for (const char* name : {"wait-unflushed", "poll-unflushed"}) {
    EXPECT_EQ(client(name, {"--profile", "awkward", "--scenario", scenario("patience = '50 ms'")}), 3);
    EXPECT_THAT(findings(), ElementsAre("WAIT-UNFLUSHED"));
    EXPECT_EQ(report()["command"]["exit_code"], 0);
    EXPECT_EQ(client(name), 0);
  }
}

}  // namespace
}  // namespace accord::mock::test
