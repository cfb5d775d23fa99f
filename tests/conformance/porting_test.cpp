// The loop of someone who writes a backend: run, read, fix, and run again.
#include "tool.hpp"

namespace accord::check {

using ::testing::ElementsAre;

class Porting : public Tool {
 protected:
  std::vector<std::string> ids() const {
    const nlohmann::json rows = report().at("requirements");
    std::vector<std::string> found;
    for (const auto& row : rows) found.push_back(row.at("id"));
    return found;
  }

  const std::string broken = backend("mutant_free_null_fails");
};

TEST_F(Porting, FailFastLeavesTheRestUndecided) {
  for (const char* jobs : {"1", "2"}) {
    const auto outcome =
        check({"--backend", broken, "--only", "FREE-NULL-*,VIEW-OF-NULL", "--fail-fast", "--jobs", jobs});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.output, HasSubstr("stopped at the first failure"));
    EXPECT_THAT(ids(), ElementsAre("FREE-NULL-DEVICE"));
    EXPECT_EQ(report().at("interfaces").at("offload"), "undecided");
  }
}

TEST_F(Porting, FailFastGoesOnAfterAWarning) {
  check({"--backend", backend("mutant_free_null_pinned_fails"), "--only", "FREE-NULL-PINNED,VIEW-OF-NULL",
         "--fail-fast"});
  EXPECT_EQ(verdict("VIEW-OF-NULL"), "pass");
}

TEST_F(Porting, QuietPrintsOnlyFailuresAndTheVerdict) {
  EXPECT_THAT(run({"--quiet", "--only", "VIEW-OF-NULL,EVERY-DEVICE-WORKS"}).output,
              ::testing::MatchesRegex("CONFORMANT [^\n]*\n"));
  const std::string output = run({"--backend", broken, "--quiet", "--only", "FREE-NULL-*"}).output;
  EXPECT_THAT(output, ::testing::StartsWith("FAIL  FREE-NULL-DEVICE"));
  EXPECT_THAT(output, Not(HasSubstr("FREE-NULL-PINNED")));
}

TEST_F(Porting, RerunTakesTheFailuresAndTheSettingsFromTheReport) {
  const std::string path = folder.file("report.json");
  check({"--backend", broken, "--only", "FREE-NULL-*", "--seed", "7"});
  EXPECT_EQ(check({"--rerun-failed", path}).exit_code, 1);
  EXPECT_THAT(ids(), ElementsAre("FREE-NULL-DEVICE"));
  EXPECT_EQ(report().at("run").at("seed"), 7);
  EXPECT_EQ(run({"--rerun-failed", path, "--only", "events"}).exit_code, 2);

  EXPECT_EQ(check({"--rerun-failed", path, "--backend", REFERENCE}).exit_code, 0);
  const auto nothing = run({"--rerun-failed", path, "--html", folder.file("r.html")});
  EXPECT_EQ(nothing.exit_code, 0);
  EXPECT_THAT(nothing.output, HasSubstr("nothing failed"));
  EXPECT_THAT(text_of("r.html"), HasSubstr("FREE-NULL-DEVICE"));
}

TEST_F(Porting, RerunFindsTheMocksFailingProfile) {
  check({"--backend", backend("mutant_last_device_refused"), "--only", "EVERY-DEVICE-WORKS", "--mock",
         "--profile", "h100,two-gpus", "--schedule", "eager"});
  const auto again = check({"--rerun-failed", folder.file("report.json")});
  EXPECT_THAT(again.output, HasSubstr("acc, two-gpus/eager: "));
  EXPECT_THAT(text_of("report.json"), Not(HasSubstr("h100")));
}

TEST_F(Porting, RerunDoesNotPassAReportThatFailedOtherwise) {
  check({"--backend", backend("inline_adapter"), "--require", "acc", "--only", "EXPORTS-COMPLETE"});
  EXPECT_EQ(run({"--rerun-failed", folder.file("report.json")}).exit_code, 2);
}

TEST_F(Porting, OnlyTakesInterfacesAndTopics) {
  const auto listed = [&](const std::string& only) { return run({"--list", "--only", only}).output; };
  EXPECT_THAT(listed("DBM"), ::testing::AllOf(HasSubstr("KERNEL-ROUNDING"), Not(HasSubstr("SMM-"))));
  EXPECT_THAT(listed("events"), ::testing::AllOf(HasSubstr("EVENTS-UNLIMITED"), Not(HasSubstr("MEMSET-"))));
  EXPECT_EQ(listed("Life cycle"), listed("life_cycle"));
  EXPECT_THAT(listed("evnts"), HasSubstr("did you mean \"events\""));

  // The waiver is needed on the interface that is left out, so it is not stale.
  const std::string waivers = file_with("w.toml", "[[waiver]]\nid = 'FREE-NULL-DEVICE'\nreason = 'r'");
  EXPECT_EQ(check({"--backend", broken, "--only", "FREE-NULL-DEVICE,!acc", "--waivers", waivers}).exit_code,
            0);
  EXPECT_EQ(report().at("interfaces").at("acc"), "not checked");
}

TEST_F(Porting, IncompleteBackendIsToldWhatToWriteInFewLines) {
  const auto outcome = check({"--backend", backend("partial"), "--html", folder.file("r.html")});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.output,
              ::testing::ContainsRegex("write next: offloadStreamCreate \\([0-9]+ requirements"));
  EXPECT_LT(std::ranges::count(outcome.output, '\n'), 50) << outcome.output;
  const std::string html = text_of("r.html");
  EXPECT_LT(html.find("GRID-CALLS-EXPORTED"), html.find("What to write next"));
  EXPECT_LT(html.find("What to write next"), html.find(" skipped: needs offloadStreamCreate"));
}

TEST_F(Porting, BackendThatCannotCountDevicesYetIsToldToo) {
  const auto outcome =
      check({"--backend", backend("barely_begun"), "--only", "EXPORTS-COMPLETE,COUNT-BEFORE-INIT"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.output, HasSubstr("write next: c_dbcsr_acc_get_ndevices (1 requirement waits for it)"));
}

TEST_F(Porting, AddOnIsFoundInALibraryThatTheBackendNeeds) {
  const auto outcome =
      check({"--backend", backend("shared_adapter"), "--require", "grid,PW", "--only", "EXPORTS-COMPLETE"});
  EXPECT_THAT(outcome.output, HasSubstr("grid: not exported: grid_gpu_create_task_list, "));
  EXPECT_THAT(outcome.output, HasSubstr("write next: grid_gpu_"));
  EXPECT_THAT(outcome.output, HasSubstr("pw is required and not offered"));
  EXPECT_EQ(report().at("interfaces").at("offload"), "conformant");
  EXPECT_EQ(report().at("interfaces").at("grid"), "not conformant");
}

TEST_F(Porting, LongCheckSpeaksInALog) {
  const auto outcome =
      run({"--backend", backend("unruly"), "--only", "FREE-NULL-DEVICE,!offload", "--timeout", "4"}, "hang");
  EXPECT_THAT(outcome.output,
              ::testing::ContainsRegex("\n\\.\\.\\.   \\[1/1\\] FREE-NULL-DEVICE \\(acc\\): [0-9]+ s, "
                                       "in c_dbcsr_acc_dev_mem_deallocate\n"));
}

}  // namespace accord::check
