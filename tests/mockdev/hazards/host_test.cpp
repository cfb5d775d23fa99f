#include <cstdlib>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

class HostMemoryHazards : public HazardsFound {
 protected:
  ~HostMemoryHazards() override {
    unsetenv("HOST_MEMORY");
    unsetenv("HOST_WORDS");
  }

  static void use(const char* memory, size_t words) {
    setenv("HOST_MEMORY", memory, 1);
    setenv("HOST_WORDS", std::to_string(words).c_str(), 1);
  }
};

// One word, parts of two pages, and more than a sample or the poison would cover.
constexpr size_t kLargeWords = (20 << 20) / 4 + 1;
const std::vector<std::pair<const char*, size_t>> kHostMemories = {
    {"heap", 1},  {"heap", 1500},  {"heap", kLargeWords}, {"static", 1},
    {"stack", 1}, {"stack", 2000}, {"pinned", 1},         {"pinned", 5000}};

TEST_F(HostMemoryHazards, AChangeShowsUnderEverySchedule) {
  for (const auto& [memory, words] : kHostMemories) {
    SCOPED_TRACE(testing::Message() << words << " words of " << memory);
    use(memory, words);
    for (const char* schedule : {"lazy", "eager"}) {
      expect_twins("target-written", "HAZARD-EARLY-HOST-ACCESS", 3, {"--schedule", schedule});
      expect_twins("source-written", "HAZARD-SOURCE-CHANGED", 3, {"--schedule", schedule});
    }
  }
}

TEST_F(HostMemoryHazards, TheGuardNamesTheLineAndSparesNeighbours) {
  for (const auto& [memory, words] : kHostMemories) {
    SCOPED_TRACE(testing::Message() << words << " words of " << memory);
    use(memory, words);
    expect_twins("target-read", "HAZARD-EARLY-HOST-ACCESS", 3, {"--guard-host"});
    expect_line_in("touch");
    expect_twins("target-written", "HAZARD-EARLY-HOST-ACCESS", 3, {"--guard-host"});
    expect_line_in("touch");
    expect_twins("source-written", "HAZARD-SOURCE-CHANGED", 3, {"--guard-host"});
    expect_line_in("change");
  }
  expect_twins("map-read-early", "HAZARD-EARLY-HOST-ACCESS", 3, {"--guard-host"});
}

TEST_F(HostMemoryHazards, ThreadsThatSharePagesGetNoFinding) {
  for (const Strings& options : {Strings{}, Strings{"--guard-host"}}) {
    EXPECT_EQ(hazard("busy-neighbours", options), 0) << outcome.output;
    EXPECT_THAT(findings(), IsEmpty());
  }
}

TEST_F(HostMemoryHazards, TheGuardKillsNoThreadThatBlocksSignals) {
  EXPECT_EQ(hazard("neighbours-without-signals", {"--guard-host"}), 0) << outcome.output;
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(HostMemoryHazards, ARefilledSourceIsBlamedOnTheUploadThatItHarms) {
  expect_twins("source-refilled", "HAZARD-SOURCE-CHANGED", 3);
  expect_line_in("read");
}

TEST_F(HostMemoryHazards, AFreeIsNamedAndNothingCrashes) {
  for (const size_t words : {1, 16 << 10, 1 << 20}) {
    use("heap", words);
    for (const char* name : {"target-freed", "source-freed"}) {
      expect_twins(name, "HAZARD-FREED-IN-USE", 3);
      expect_line_in("free");
      EXPECT_EQ(report()["command"]["exit_code"], 0);
    }
  }
  for (const char* name :
       {"vector-grown", "reallocated", "unmapped-by-another-thread", "array-freed-under-kernel"}) {
    expect_twins(name, "HAZARD-FREED-IN-USE", 3);
    EXPECT_EQ(report()["command"]["exit_code"], 0);
  }
  expect_twins("source-freed", "HAZARD-FREED-IN-USE", 3, {"--schedule", "eager", "--guard-host"});
}

TEST_F(HostMemoryHazards, AKernelHoldsItsArraysAndSvm) {
  expect_twins("array-under-kernel", "HAZARD-SOURCE-CHANGED", 3);
  expect_twins("array-under-kernel", "HAZARD-SOURCE-CHANGED", 3, {"--schedule", "eager", "--guard-host"});
  expect_line_in("change");
  expect_twins("svm-under-kernel", "HAZARD-SOURCE-CHANGED", 3);
}

TEST_F(HazardsFound, ADownloadThatNothingWaitsFor) {
  for (const char* schedule : {"lazy", "eager"}) {
    expect_twins("never-awaited", "DOWNLOAD-NEVER-AWAITED", 3, {"--schedule", schedule});
    expect_line_in("write");
  }
}

TEST_F(HazardsFound, InMappings) {
  for (const char* name : {"written-while-mapped", "read-while-mapped", "svm-still-mapped"}) {
    expect_twins(name, "HAZARD-STILL-MAPPED", 3);
    EXPECT_EQ(first_finding()["steps"][0]["role"], "map");
  }
  expect_twins("never-unmapped", "MAPPING-LEAK", 0);
  expect_twins("never-unmapped", "MAPPING-LEAK", 3, {"--fail-on", "leak", "--profile", "integrated"});
  expect_line_in("map");
  EXPECT_EQ(hazard("map-failed", {"--fail-on", "warning"}), 0) << outcome.output;
}

TEST_F(HazardsFound, InHandlesWithTheirPlaces) {
  expect_twins("sub-buffers-leaked", "LEAK", 0, {"--no-hazards"});
  expect_line_in("made");
  for (const char* name : {"used-after-release", "argument-released"}) {
    expect_twins(name, "USE-AFTER-RELEASE", 3);
    expect_line_in("free");
    expect_line_in("use", name == std::string("used-after-release") ? 2 : 3);
  }
}

TEST_F(HazardsFound, AMissingFlushBeforeACallback) {
  expect_twins("callback-without-flush", "WAIT-UNFLUSHED", 3, {"--profile", "awkward"});
  EXPECT_THAT(outcome.output, HasSubstr("clFlush"));
}

}  // namespace
}  // namespace accord::mock::test
