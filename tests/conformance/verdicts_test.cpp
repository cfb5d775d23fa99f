#include "tool.hpp"

namespace accord::check {

using Verdicts = Tool;

TEST_F(Verdicts, MisbehaviourCostsOneVerdict) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"crash", "crash", "SIGSEGV (Segmentation fault) in c_dbcsr_acc_dev_mem_deallocate(NULL)"},
      {"exit", "crash", "exit status 0 in c_dbcsr_acc_dev_mem_deallocate(NULL)"},
      {"hang", "timeout", "still in c_dbcsr_acc_dev_mem_deallocate(NULL)"},
      {"flood", "timeout", "the same line"}};
  for (const auto& [behaviour, expected, message] : cases) {
    const auto outcome =
        check({"--backend", backend("unruly"), "--only", "FREE-NULL-*", "--timeout", "5"}, behaviour);
    EXPECT_EQ(outcome.exit_code, 1) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr(message));
    EXPECT_EQ(verdict("FREE-NULL-DEVICE"), expected);
    EXPECT_EQ(verdict("FREE-NULL-PINNED"), "pass");
    EXPECT_EQ(report().at("interfaces").at("offload"), "conformant");
    EXPECT_LT(text_of("report.json").size(), 20000);
  }
}

TEST_F(Verdicts, RepeatedHangIsCutShort) {
  check({"--backend", backend("unruly"), "--only", "PRIORITY-*,STREAM-NAME-*", "--timeout", "4"},
        "hang everywhere");
  EXPECT_EQ(verdict("PRIORITY-RANGE-ORDERED"), "pass");
  EXPECT_EQ(verdict("PRIORITY-CLAMPED"), "timeout");
  EXPECT_THAT(report().at("requirements").back().dump(),
              HasSubstr("after 0.2 s; earlier checks hung there too"));
}

TEST_F(Verdicts, BackendMayCallTheTimers) {
  EXPECT_EQ(check({"--backend", backend("unruly"), "--only", "TIMING-*"}).exit_code, 0);
  EXPECT_EQ(verdict("TIMING-CALLBACKS-PAIRED"), "pass");
}

TEST_F(Verdicts, TimersAreJudgedOnADeviceWithNoDoubles) {
  const auto outcome = check({"--backend", backend("unruly"), "--only", "TIMING-*,!acc", "--mock",
                              "--profile", "minimal", "--schedule", "lazy"});
  EXPECT_EQ(verdict("TIMING-CALLBACKS-PAIRED"), "pass") << outcome.output;
}

TEST_F(Verdicts, RecommendedFailsOnlyWhenStrict) {
  const std::vector<std::string> words = {"--backend", backend("mutant_failure_is_positive"), "--only",
                                          "failure-is-negative"};
  const auto lenient = check(words);
  EXPECT_EQ(lenient.exit_code, 0);
  EXPECT_THAT(lenient.output, HasSubstr("WARN  FAILURE-IS-NEGATIVE (recommended)"));
  EXPECT_EQ(verdict("FAILURE-IS-NEGATIVE"), "fail");
  EXPECT_EQ(report().at("conformant"), true);
  EXPECT_EQ(check({words[0], words[1], words[2], words[3], "--strict"}).exit_code, 1);
  EXPECT_EQ(report().at("conformant"), false);
}

TEST_F(Verdicts, ObservedIsNeverJudged) {
  EXPECT_EQ(check({"--strict", "--only", "DEVICE-MEMORY-HOST-READABLE"}).exit_code, 0);
  EXPECT_EQ(verdict("DEVICE-MEMORY-HOST-READABLE"), "fail");
}

TEST_F(Verdicts, OrderThatCannotBeViolatedIsInconclusive) {
  const auto outcome = check({"--backend", backend("mutant_one_queue_for_all"), "--only",
                              "ORDER-BY-EVENT-WAIT", "--mock", "--profile", "h100", "--schedule", "lazy"});
  EXPECT_EQ(outcome.exit_code, 4) << outcome.output;
  EXPECT_EQ(verdict("ORDER-BY-EVENT-WAIT"), "inconclusive");
  EXPECT_EQ(report().at("conformant"), false);
}

TEST_F(Verdicts, SynchronousInlineBackendPassesOrdering) {
  const auto outcome =
      check({"--backend", backend("inline_adapter"), "--only", "EXPORTS-*,ORDER-BY-EVENT-WAIT,MEMSET-*"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("finished the work before its calls returned"));
  EXPECT_EQ(report().at("interfaces").at("acc"), "not offered");
}

TEST_F(Verdicts, StaticLibraryWorksThroughAnAdapter) {
  EXPECT_EQ(check({"--backend", backend("static_adapter"), "--require", "offload,ACC,libsmm,dbm", "--only",
                   "EXPORTS-*,OFFLOAD-*"})
                .exit_code,
            0);
}

TEST_F(Verdicts, RequiredInterfaceMustBeOffered) {
  const auto outcome =
      check({"--backend", backend("inline_adapter"), "--require", "acc", "--only", "EXPORTS-*"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.output, HasSubstr("acc is required and not offered"));
}

TEST_F(Verdicts, MissingFunctionLeavesItsChecksUndecided) {
  const auto outcome =
      check({"--backend", backend("mutant_query_not_exported"), "--only", "LAST-ERROR-STAYS-CLEAR"});
  EXPECT_EQ(outcome.exit_code, 4);
  EXPECT_THAT(outcome.output, HasSubstr("needs offloadEventQuery"));
}

TEST_F(Verdicts, MissingFunctionsAreListedWhole) {
  const auto outcome = check({"--backend", backend("partial"), "--only", "EXPORTS-COMPLETE"});
  EXPECT_EQ(outcome.exit_code, 1);
  const std::string message = report().at("requirements").at(0).at("results").at(0).at("messages").at(0);
  EXPECT_GT(message.size(), 400);
  EXPECT_THAT(outcome.output, HasSubstr(message + "\n"));
}

TEST_F(Verdicts, SkipNamesTheReasonThatMatters) {
  const auto outcome = check({"--mock", "--profile", "no-device,h100", "--schedule", "lazy", "--only",
                              "HANDLES-SURVIVE-DEVICE-SWITCH"});
  EXPECT_THAT(outcome.output, HasSubstr("HANDLES-SURVIVE-DEVICE-SWITCH  needs at least two devices\n"));
}

TEST_F(Verdicts, RerunLineRepeatsTheFailure) {
  const std::string odd_path = folder.file("it's a $backend.so");
  ASSERT_EQ(symlink(backend("mutant_heap_size_not_exported").c_str(), odd_path.c_str()), 0);
  check({"--backend", odd_path, "--only", "*EXPORT*", "--jobs", "2"});
  EXPECT_EQ(verdict("EXPORTS-COMPLETE"), "pass");
  const std::string rerun = report().at("requirements").back().at("results").at(0).at("rerun");
  const auto again = support::run({{"sh", "-c", rerun}});
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_THAT(again.output, HasSubstr("offload: not exported: offloadEnsureMallocHeapSize"));
}

TEST_F(Verdicts, InProcessRunsTheSameChecks) {
  EXPECT_EQ(check({"--backend", backend("mutant_memset_only_zeroes"), "--in-process", "--only", "MEMSET-*"})
                .exit_code,
            1);
  EXPECT_EQ(verdict("MEMSET-ZERO-CLEARS"), "pass");
  EXPECT_THAT(text_of("report.json"),
              HasSubstr("offloadMemsetAsync(d, 0x5A, 4096): byte 0 is 0x00, expected 0x5A"));
}

TEST_F(Verdicts, ShrunkProgramReproducesWithoutAccord) {
  const std::string mutant = backend("mutant_memset_needs_alignment");
  const auto outcome =
      check({"--backend", mutant, "--only", "RANDOM-PROGRAMS", "--reproducers", folder.path()});
  EXPECT_THAT(outcome.output,
              ::testing::ContainsRegex("shrunk to [1-3] steps?, most likely breaks MEMSET-ANY-ALIGNMENT"));
  const auto run_against = [&](const std::string& library) {
    const char* script =
        R"("$0" -std=c99 -fopenmp -rdynamic "$1"/accord-reproducer-acc-*.c "$2" $3 -o "$1/r" -Wl,--allow-shlib-undefined -Wl,-rpath,"${4%/*}" "$4" && "$1/r")";
    return support::run({{"sh", "-c", script, C_COMPILER, folder.path(), library, C_FLAGS, REFERENCE}});
  };
  EXPECT_THAT(run_against(mutant).output, HasSubstr("returned -30"));
  EXPECT_THAT(run_against(REFERENCE).output, HasSubstr("agrees with the model"));
}

}  // namespace accord::check
