// Whatever happens to the record of a run, or to accord-mock, the result is the truth or an error.
#include <csignal>

#include "failing_writes.hpp"
#include "fixture.hpp"

namespace accord::mock::test {
namespace {

class LostEvidence : public Tool {
 protected:
  // The script has accord-mock with its --json as $mock, and the client as $client.
  int shell(const std::string& script) {
    const std::string start =
        R"(cd "$2"; mkdir -p tmp; export TMPDIR=$2/tmp; mock="$0 --json report.json"; client=$1; )";
    outcome = support::run({.words = {"bash", "-c", start + script, ACCORD_MOCK, MOCK_CLIENT, folder.path()},
                            .timeout_seconds = 120});
    return outcome.exit_code;
  }

  // The run must fail, or else have all that a run without failures has.
  void fail_each_write(Strings words, long least_steps,
                       std::initializer_list<support::WriteFailure> failures) {
    words.insert(words.begin(), {ACCORD_MOCK, "--json", folder.file("report.json")});
    for (const support::WriteFailure failure : failures) {
      const long steps =
          support::fail_each_write({words}, folder.path(), failure, [this](const support::Outcome& run) {
            EXPECT_THAT(run.exit_code, testing::AnyOf(2, 3)) << run.output;
            EXPECT_THAT(run.output,
                        testing::AnyOf(HasSubstr("No space left"), HasSubstr("RECORD-INCOMPLETE")));
            for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
              const std::string name = entry.path().filename();
              if (name.ends_with(".toml")) continue;
              ASSERT_THAT(name, testing::EndsWith(".json"));
              EXPECT_TRUE(Json::accept(text_of(name.c_str()))) << name;
              std::filesystem::remove(entry);
            }
          });
      EXPECT_GE(steps, least_steps);
      EXPECT_THAT(findings(), IsEmpty());
    }
  }
};

using enum support::WriteFailure;

TEST_F(LostEvidence, AFailedWriteOfAnyProcessFailsTheRun) {
  const std::string accept_all = scenario("[[suppress]]\nid = '*'\nreason = 'only lost evidence is left'");
  fail_each_write({"--suppressions", accept_all, "--", "sh", "-c", "$0 err-in-a-fork; true", MOCK_CLIENT}, 35,
                  {once, cut_short_and_from_then_on});
  EXPECT_EQ(report()["processes"], 3);
  EXPECT_THAT(report()["suppressed"].dump(), HasSubstr("BAD-SVM-FREE"));
}

TEST_F(LostEvidence, AFailedWriteNeverLeavesABrokenTrace) {
  fail_each_write({"--trace", folder.file("trace.json"), "--", MOCK_CLIENT, "short"}, 35, {once});
}

TEST_F(LostEvidence, ASweepFailsIfOneOfItsRunsLosesItsRecord) {
  EXPECT_EQ(shell(R"($mock --sweep-faults --fold -- sh -c '$0 || rm $ACCORD_MOCK_RUN/1.*' )" SWEEP_CLIENT),
            3);
  EXPECT_THAT(findings(), testing::Each("RECORD-INCOMPLETE"));
  EXPECT_THAT(report()["sweep"].dump(), HasSubstr("unknown"));
}

TEST_F(LostEvidence, ARecordThatIsRemovedOrCutIsMissed) {
  for (const std::string damage :
       {"rm -r $PWD", "rm roster", "rm 2.ledger", "truncate -s 9 1.ledger", "rm 2.findings",
        "truncate -s -1 2.findings", "rm scenario.toml; $0 allocate"}) {
    shell("$mock -- sh -c '$0 err-in-a-fork; cd $ACCORD_MOCK_RUN && { " + damage + "; }; true' $client");
    EXPECT_THAT(findings(), testing::Contains("RECORD-INCOMPLETE")) << damage;
  }
}

TEST_F(LostEvidence, AProcessThatKeepsOnlyTheLoadersVariableIsRecorded) {
  EXPECT_EQ(shell("$mock -- sh -c '$0 allocate; env -u ACCORD_MOCK_RUN $0 release-twice' $client"), 3);
  EXPECT_THAT(findings(), ElementsAre("USE-AFTER-RELEASE"));
}

TEST_F(LostEvidence, AProgramThatOutlivesTheCommandIsAwaitedOrMissed) {
  EXPECT_EQ(shell("$mock -- sh -c '$0 release-twice &' $client"), 3);
  EXPECT_THAT(findings(), ElementsAre("USE-AFTER-RELEASE"));
  EXPECT_EQ(shell("$mock -- sh -c '{ $0 err-and-wait & } | head -1' $client"), 3);
  EXPECT_THAT(findings(), ElementsAre("USE-AFTER-RELEASE", "RECORD-INCOMPLETE"));
}

TEST_F(LostEvidence, AStoppedRunKeepsItsLinesAndSuppressions) {
  scenario("[[suppress]]\nid = 'USE-*'\nwhere = 'client.cpp:[0-9]*'\nreason = 'x'");
  for (const auto& [name, number] : {std::pair{"TERM", SIGTERM}, {"INT", SIGINT}}) {
    const int status = shell(
        std::string(R"(rm -f out; set -m; $mock --suppressions scenario.toml -- $client err-and-wait > out &
        until [ -s out ]; do sleep 0.02; done; kill -)") +
        name + " $!; wait $!; status=$?; rmdir tmp && exit $status");
    EXPECT_EQ(status, 128 + number) << outcome.output;
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(report()["suppressed"].size(), 1U);
  }
}

TEST_F(LostEvidence, ABrokenStderrCostsNeitherReportNorStatus) {
  for (const std::string stream : {"2> /dev/full", "2>&-", "2>&3"}) {
    EXPECT_EQ(
        shell("rm -f report.json; exec 3> >(true); wait $!; $mock --explore 2 -- $client release-twice " +
              stream),
        3);
    EXPECT_THAT(findings(), ElementsAre("USE-AFTER-RELEASE"));
  }
  EXPECT_EQ(shell("$mock --verbose --fault oom -- $client allocate 2> /dev/full"), 1);
  EXPECT_EQ(shell("$mock --print-scenario > /dev/full"), 2);
}

}  // namespace
}  // namespace accord::mock::test
