// A pass needs the whole of what the check saw.
#include <filesystem>

#include "failing_writes.hpp"
#include "harness/journal_files.hpp"
#include "harness/mock_report.hpp"
#include "tool.hpp"

namespace accord::check {

class Evidence : public Tool {
 protected:
  // The backend has a defect, so only a failure, no verdict or a refusal can be right.
  void expect_no_write_hides_the_defect(std::vector<std::string> words, support::WriteFailure failure,
                                        const std::string& unruly = "") const {
    const std::string json = folder.file("report.json");
    words.insert(words.begin(), ACCORD_CHECK);
    words.insert(words.end(), {"--json", json});
    const support::Invocation invocation{words, {{"UNRULY", unruly}}};
    ASSERT_EQ(support::run(invocation).exit_code, 1);
    std::filesystem::remove(json);
    int undecided = 0;
    support::fail_each_write(invocation, folder.path(), failure, [&](const support::Outcome& outcome) {
      EXPECT_THAT(outcome.exit_code, ::testing::AnyOf(1, 2, 4)) << outcome.output;
      EXPECT_THAT(outcome.output, Not(HasSubstr("CRASH"))) << "the backend is blamed";
      EXPECT_TRUE(outcome.exit_code == 2 || report().at("conformant") == false);
      undecided += outcome.output.find("evidence was lost") != std::string::npos ? 1 : 0;
      std::filesystem::remove(json);
      EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    });
    EXPECT_GT(undecided, 0);
  }

  // The verdict on a worker that counted so many entries, and then aborted.
  JobResult aborted_after(const std::vector<Entry>& entries, std::uint64_t counted) const {
    std::string text;
    for (const Entry entry : entries) text += {static_cast<char>('a' + static_cast<int>(entry)), '\0'};
    support::write_file(folder.path() + kEntriesFile, text);
    const WorkerState state{counted, {}, {}};
    support::write_file(folder.path() + kWorkerStateFile,
                        {reinterpret_cast<const char*>(&state), sizeof state});
    support::Outcome aborted;
    aborted.signal = SIGABRT;
    aborted.exit_code = 128 + SIGABRT;
    return read_journal(folder.path(), aborted);
  }
};

TEST_F(Evidence, NoFailedWriteHidesAFailure) {
  expect_no_write_hides_the_defect({"--backend", backend("partial"), "--only", "EXPORTS-COMPLETE"},
                                   support::WriteFailure::once);
}

// Each run starts the mock six times.
TEST_F(Evidence, SlowNoFailedWriteHidesAFindingOfTheMock) {
  for (const auto failure :
       {support::WriteFailure::once, support::WriteFailure::cut_short_and_from_then_on}) {
    expect_no_write_hides_the_defect({"--backend", backend("unruly"), "--only", "FREE-NULL-DEVICE", "--mock",
                                      "--profile", "h100", "--schedule", "lazy"},
                                     failure, "race");
  }
}

TEST_F(Evidence, AbortPassesOnlyWithEveryEntry) {
  EXPECT_EQ(aborted_after({Entry::stop_is_right}, 1).verdict, Verdict::pass);
  const JobResult one_lost = aborted_after({Entry::stop_is_right}, 2);
  EXPECT_EQ(one_lost.verdict, Verdict::inconclusive);
  EXPECT_TRUE(one_lost.evidence_lost);
  EXPECT_TRUE(aborted_after({Entry::stop_is_right, Entry::evidence_lost}, 2).evidence_lost);
}

TEST_F(Evidence, PartThatCouldNotRunOutranksPartThatDoesNotApply) {
  EXPECT_TRUE(aborted_after({Entry::not_applicable, Entry::blocked, Entry::done}, 3).applies);
}

TEST_F(Evidence, MockReportMustBeWholeAndAgreeWithTheStatus) {
  const auto lost = [&](const std::string& text, int status) {
    support::Outcome mock;
    mock.exit_code = status;
    return read_mock_report(file_with("mock.json", text), mock).lost.has_value();
  };
  const std::string start = R"({"command": {"exit_code": 0, "signal": 0}, "findings": [)";
  EXPECT_FALSE(lost(start + "]}", 0));
  EXPECT_TRUE(lost(start + "]}", 3));
  EXPECT_TRUE(lost(start, 0));
  EXPECT_TRUE(lost("{}", 0));
  EXPECT_TRUE(lost(start + R"({"id": "RECORD-INCOMPLETE", "level": "error", "message": ""}]})", 3));
  EXPECT_TRUE(read_mock_report(folder.file("absent.json"), {}).lost);
}

TEST_F(Evidence, FindingComesWithACommandThatStillWorks) {
  const auto outcome = check({"--backend", backend("unruly"), "--only", "FREE-NULL-DEVICE", "--mock",
                              "--profile", "h100", "--schedule", "lazy"},
                             "race");
  EXPECT_THAT(outcome.output, HasSubstr("the mock found HAZARD-WRITE-AFTER-WRITE"));
  EXPECT_THAT(text_of("report.json"), ::testing::AllOf(HasSubstr("\"rerun\""), Not(HasSubstr("--worker"))));
}

}  // namespace accord::check
