// The exact engine as users meet it: each finding with a buggy client and its mended twin, and the choice of
// engine.
#include "hazards/fixture.hpp"

namespace accord::mock::test {
namespace {

class Kernels : public HazardsFound {
 protected:
  void expect_report(const char* name, const char* id, int status, const Strings& parts) {
    expect_twins(name, id, status);
    for (const std::string& part : parts) EXPECT_THAT(outcome.output, HasSubstr(part));
  }

  Strings with_budget(int budget, Strings options = {}) const {
    options.insert(options.end(), {"--scenario", scenario("[kernels]\nbudget = " + std::to_string(budget))});
    return options;
  }
};

TEST_F(Kernels, ThatLeaveTheirMemory) {
  expect_report("far-write", "KERNEL-WRITES-PAST-END", 3, {"bytes 17179869184..17179870207 of buffer"});
  expect_report(
      "add-past-end", "KERNEL-WRITES-PAST-END", 3,
      {"bytes 1024..1183 of buffer", "argument a", "kernel k, work-item 216 in work-group 3",
       "k (<source>:2)", "line 2: a[i + BUG * 40] += 0;", "clEnqueueNDRangeKernel", "clCreateBuffer"});
  expect_report("read-before", "KERNEL-READS-PAST-END", 3, {"bytes -4..-1 of buffer", "before the buffer"});
  expect_report("local-overrun", "KERNEL-WRITES-PAST-END", 3,
                {"bytes 256..259 of tile (256 B of local memory)"});
  expect_report("sub-buffer", "KERNEL-WRITES-PAST-END", 3,
                {"bytes 1024..1027 of a sub-buffer (1 KiB at offset 1024)"});
  expect_report("read-only", "KERNEL-WRITES-READ-ONLY", 3, {"bytes 0..1023 of buffer"});
}

TEST_F(Kernels, ThatUseUnwrittenBytes) {
  expect_report("half-upload", "READ-UNWRITTEN", 0, {"bytes 512..1023 of buffer 1", "work-item 128"});
  expect_report("late-upload", "READ-UNWRITTEN", 0, {"bytes 4..1023 of buffer 2", "work-item 1 "});
  expect_twins("copy-only", "READ-UNWRITTEN", 0);
}

TEST_F(Kernels, WhoseWorkItemsRace) {
  expect_report("local-race", "KERNEL-RACE", 3, {"of tile", "<source>:2", "<source>:4", "Put a barrier"});
  expect_report("global-race", "KERNEL-RACE", 3,
                {"work-item 0 in work-group 0", "work-item 64 in work-group 1"});
  expect_report("early-return", "KERNEL-BARRIER-NOT-REACHED", 3,
                {"<source>:3", "return kernel k, work-item 250"});
}

TEST_F(Kernels, RaceBetweenQueuesByTheByteEvenWithNoBudget) {
  for (const char* schedule : {"lazy", "eager"}) {
    const Strings options = with_budget(0, {"--schedule", schedule});
    expect_twins("interleaved", "HAZARD-WRITE-AFTER-WRITE", 3, options);
    expect_twins("atomic-queues", "HAZARD-WRITE-AFTER-WRITE", 3, options);
    expect_twins("upload-not-awaited", "HAZARD-READ-AFTER-WRITE", 3, options);
    expect_twins("fill-beside", "HAZARD-READ-AFTER-WRITE", 3, options);
    EXPECT_THAT(outcome.output, HasSubstr("bytes 1020..1023 of"));
  }
}

TEST_F(Kernels, OnPoclTheirRacesAreKnownByThePage) {
  EXPECT_EQ(hazard("interleaved", {"--kernels", "fast"}, true), 0);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("possibly bytes"), HasSubstr("--kernels exact tells")));
  EXPECT_EQ(hazard("atomic-queues", {"--kernels", "fast"}, true), 0);
#ifdef __x86_64__
  EXPECT_EQ(hazard("interleaved", {"--kernels", "fast"}), 3);
#endif
  EXPECT_THAT(outcome.output, HasSubstr("--kernels fast -- "));
}

TEST_F(Kernels, TheReportSaysWhatWasNotExact) {
  // A launch costs 256 times two accesses and an item, and a page: 1536 and a little.
  ASSERT_EQ(hazard("many-launches", with_budget(5000)), 0) << outcome.output;
  EXPECT_EQ(report()["kernels"], Json::parse(R"({"engine": "auto", "budget": 5000, "exact_launches": 3,
      "not_exact": [{"kernel": "k", "launches": 7, "reason": "past its budget"}]})"));
  EXPECT_THAT(outcome.output,
              HasSubstr("launches checked exactly: 3 of 10\n    not 7 of k: past its budget"));
  ASSERT_EQ(hazard("many-launches", with_budget(0, {"--kernels", "Exact"})), 0);
  EXPECT_EQ(report()["kernels"]["exact_launches"], 10);
  ASSERT_EQ(hazard("many-launches", {"--kernels", "fast"}), 0);
  EXPECT_EQ(report()["kernels"]["not_exact"][0]["launches"], 10);

  EXPECT_EQ(hazard("for-a-processor"), 0);
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_THAT(outcome.output,
              HasSubstr("not 1 of k: clang refuses it for a GPU: <source>:3:2: error: not for a GPU"));
  EXPECT_EQ(hazard("for-a-processor", {"--kernels", "exact"}), 0);
  EXPECT_THAT(findings(), ElementsAre("KERNEL-NOT-EXACT"));
  EXPECT_EQ(hazard("print", {"--kernels", "exakt"}), 2);
  EXPECT_THAT(outcome.output, HasSubstr("exact"));
}

TEST_F(Kernels, Print) {
  EXPECT_EQ(hazard("print"), 0);
  EXPECT_THAT(outcome.output, testing::StartsWith("item 7\n"));
}

TEST_F(Kernels, NanPoisonSurvivesAMultiplicationByZero) {
  for (const char* engine : {"exact", "fast"}) {
    EXPECT_EQ(hazard("times-zero", {"--kernels", engine}), 0);
    EXPECT_EQ(hazard("times-zero", {"--kernels", engine, "--poison", "nan"}, true), 0);
    EXPECT_EQ(hazard("times-zero", {"--kernels", engine, "--poison", "nan"}), 1);
    EXPECT_THAT(outcome.output, HasSubstr("--poison nan -- "));
  }
}

}  // namespace
}  // namespace accord::mock::test
