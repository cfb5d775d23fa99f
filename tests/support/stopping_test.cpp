#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "failing_writes.hpp"

namespace accord::support {
namespace {

// Leaves a process in a session of its own, prints its id and the tool's folder, and then waits.
constexpr const char* kLeaveOneBehind =
    R"(setsid sleep 600 > /dev/null 2>&1 & echo $! $FOLDER > state.new; mv state.new state; sleep 600)";

class Stopping : public testing::Test {
 protected:
  // The script has the tool as $0.
  Outcome shell(const std::string& script) const {
    return run({.words = {"bash", "-c", "cd \"$1\"; " + script, SUPPORT_TOOL, folder.path(), kLeaveOneBehind},
                .timeout_seconds = 60});
  }

  // Succeeds once the process and the folder have gone, which is before run() would remove what is left.
  Outcome stop_with(const std::string& kill) const {
    return shell(R"(set -m; "$0" report sh -c "$2" & until [ -e state ]; do sleep 0.02; done; )" + kill +
                 R"(; read -r left folder < state; [ -n "$folder" ] || exit 1
                    while [ -e /proc/$left ] || [ -e "$folder" ]; do sleep 0.02; done)");
  }

  std::string report() const { return read_file(folder.file("report"), 100); }

  TemporaryFolder folder;
};

TEST_F(Stopping, LeavesNoProcessOrFolder) {
  for (const char* kill :
       {"kill -TERM $!", "kill -INT $!", "kill -HUP $!", "kill -KILL $!", "kill -KILL -$!"}) {
    std::filesystem::remove(folder.file("state"));
    const Outcome outcome = stop_with(kill);
    EXPECT_TRUE(outcome.succeeded()) << kill << ": " << outcome.output;
  }
}

TEST_F(Stopping, KillsACommandThatIgnoresTheSignal) {
  EXPECT_TRUE(shell(R"("$0" report sh -c 'trap "" TERM; kill $PPID; sleep 600')").succeeded());
  EXPECT_THAT(report(), testing::HasSubstr("SIGKILL"));
}

TEST_F(Stopping, ANestedToolLosesItsFolderToo) {
  EXPECT_TRUE(shell(R"("$0" report sh -c "$2" & until [ -e state ]; do sleep 0.02; done)").succeeded());
  const std::string state = read_file(folder.file("state"), 5000);
  EXPECT_NE(kill(std::stoi(state), 0), 0);
  const std::string inner = state.substr(state.find(' ') + 1, state.size() - state.find(' ') - 2);
  EXPECT_THAT(inner, testing::HasSubstr("accord-"));
  EXPECT_FALSE(std::filesystem::exists(inner));
}

TEST_F(Stopping, ACommandOnATerminalReadsItAndMaySurviveCtrlC) {
  write_file(folder.file("user.py"), R"(
import os, pty, sys
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[1], [sys.argv[1], "report", "sh", "-c",
             "trap 'echo caught; go=1' INT; echo ready; until [ $go ]; do sleep 0.02; done; read n; exit $n"])
for prompt, answer in (b"ready", b"\x03"), (b"caught", b"7\n"):
    seen = b""
    while prompt not in seen:
        seen += os.read(terminal, 100)
    os.write(terminal, answer)
os.waitpid(child, 0)
)");
  const Outcome outcome = shell(R"(python3 user.py "$0")");
  ASSERT_TRUE(outcome.succeeded()) << outcome.output;
  EXPECT_EQ(report(), "exit status 7");
}

TEST_F(Stopping, ABrokenConsoleDoesNotCostTheReport) {
  for (const std::string streams : {"> /dev/full 2>&1", ">&- 2>&- <&-", ">&3 2>&3"}) {
    std::filesystem::remove(folder.file("report"));
    EXPECT_TRUE(shell(R"(exec 3> >(true); wait $!; "$0" report true )" + streams).succeeded()) << streams;
    EXPECT_EQ(report(), "exit status 0");
  }
}

TEST_F(Stopping, AReportOnStandardOutputJoinsWhatIsThere) {
  EXPECT_TRUE(shell(R"("$0" /dev/stdout echo first > report)").succeeded());
  EXPECT_EQ(report(), "first\nexit status 0\nexit status 0");
}

TEST_F(Stopping, AFailedWriteKeepsTheOldReportAndLeavesNothingElse) {
  using enum WriteFailure;
  for (const WriteFailure failure : {once, from_then_on, cut_short_and_from_then_on}) {
    write_file(folder.file("report"), "old");
    const long steps = fail_each_write(
        {{SUPPORT_TOOL, folder.file("report"), "true"}}, folder.path(), failure, [&](const Outcome& outcome) {
          EXPECT_EQ(outcome.exit_code, 2);
          EXPECT_THAT(outcome.output, testing::HasSubstr("No space left"));
          EXPECT_EQ(report(), "old");
          EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
        });
    EXPECT_GE(steps, 7);
    EXPECT_EQ(report(), "exit status 0");
  }
}

}  // namespace
}  // namespace accord::support
