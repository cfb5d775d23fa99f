#include "support/process.hpp"

#include <csignal>

#include "refusal.hpp"

namespace accord::support {

TEST(Process, ReportsStatusOutputAndEnvironment) {
  const Outcome outcome =
      run({{"sh", "-c", "echo $A ${HOME-gone} >&2; exit 3"}, {{"A", "set"}, {"HOME", {}}}});
  EXPECT_EQ(outcome.output, "set gone\n");
  EXPECT_EQ(outcome.cause(), "exit status 3");
}

TEST(Process, ReportsASignal) {
  const Outcome outcome = run({{"sh", "-c", "kill -USR1 $$"}});
  EXPECT_EQ(outcome.signal, SIGUSR1);
  EXPECT_THAT(outcome.cause(), testing::HasSubstr("SIGUSR1"));
}

TEST(Process, StopsAHang) {
  EXPECT_TRUE(run({.words = {"sh", "-c", "sleep 600 & sleep 600"}, .timeout_seconds = 0.1}).timed_out);
}

TEST(Process, KillsWhatOutlivesTheCommandAfterItsTime) {
  const Outcome left = run({{"sh", "-c", "setsid sleep 600 & echo $!"}});
  EXPECT_TRUE(left.succeeded());
  EXPECT_THAT(left.killed_descendants, testing::ElementsAre(std::stoi(left.output)));
  EXPECT_NE(kill(std::stoi(left.output), 0), 0);
  const Outcome late = run({.words = {"sh", "-c", "(sleep 0.1; echo late) &"}, .linger_seconds = 60});
  EXPECT_EQ(late.output, "late\n");
  EXPECT_THAT(late.killed_descendants, testing::IsEmpty());
}

TEST(Process, KeepsBothEndsOfAFlood) {
  const Outcome outcome = run({.words = {"seq", "200000"}, .output_limit = 100});
  EXPECT_THAT(outcome.output, testing::StartsWith("1\n2\n"));
  EXPECT_THAT(outcome.output, testing::EndsWith("200000\n"));
  EXPECT_LT(outcome.output.size(), 150);
}

TEST(Process, NamesAMissingProgram) {
  EXPECT_THAT([] { run({{"no-such-program"}}); }, Refuses("cannot run no-such-program"));
}

}  // namespace accord::support
