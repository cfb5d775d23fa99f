// However a run ends, it leaves its report if it can, and nothing else.
#include <filesystem>

#include "tool.hpp"

namespace accord::check {

class Stopping : public Tool {
 protected:
  // Runs a shell script in the test's folder, in which `hang` starts a run whose backend hangs with a helper
  // process. Reading the named pipe `helper` gives a byte once that runs, and the end once it has gone.
  support::Outcome script(const std::string& text) const {
    const std::string prelude = R"sh(
      cd "$2"; mkdir tmp; mkfifo helper; tool=$0; library=$1
      hang() { TMPDIR=tmp exec "$tool" --backend "$library" --only FREE-NULL-DEVICE --json report.json "$@"; }
      tmp_empties() { until [ -z "$(ls tmp)" ]; do sleep 0.1; done; }
    )sh";
    return support::run(
        {.words = {"sh", "-c", prelude + text, ACCORD_CHECK, backend("unruly"), folder.path()},
         .environment = {{"UNRULY", "hang with a helper"}, {"UNRULY_PIPE", folder.file("helper")}},
         .timeout_seconds = 45});
  }

  // The script's status is that of the run.
  support::Outcome stop_with(const std::string& signal, const std::string& options) const {
    return script("hang " + options + " & exec <helper; head -c1; kill -" + signal +
                  " $!; wait $!; status=$?; cat; tmp_empties; exit $status");
  }
};

TEST_F(Stopping, TimeLimitLeavesNothing) {
  const auto outcome = script("hang --timeout 4 & cat helper; wait $!; status=$?; rmdir tmp && exit $status");
  EXPECT_EQ(outcome.exit_code, 1) << outcome.output;
  EXPECT_FALSE(std::filesystem::exists(folder.file("tmp")));
}

TEST_F(Stopping, TerminationLeavesOnlyTheReport) {
  const auto outcome = stop_with("TERM", "--jobs 2");
  EXPECT_EQ(outcome.exit_code, 128 + SIGTERM) << outcome.output;
  EXPECT_EQ(report().at("run").at("interrupted"), true);
  EXPECT_EQ(report().at("conformant"), false);
}

TEST_F(Stopping, KillLeavesNothingEvenOnTheMock) {
  const auto outcome = stop_with("KILL", "--mock --profile h100 --schedule lazy");
  EXPECT_FALSE(outcome.timed_out) << outcome.output;
  EXPECT_EQ(outcome.exit_code, 128 + SIGKILL);
}

TEST_F(Stopping, LostOutputDoesNotCostTheReport) {
  for (const char* redirection : {"| true", ">/dev/full 2>&1", ">&- 2>&-"}) {
    std::filesystem::remove(folder.file("report.json"));
    support::run({{"sh", "-c", std::string(R"("$0" --only VIEW-OF-NULL --json "$1" )") + redirection,
                   ACCORD_CHECK, folder.file("report.json")}});
    EXPECT_EQ(verdict("VIEW-OF-NULL"), "pass") << redirection;
  }
}

}  // namespace accord::check
