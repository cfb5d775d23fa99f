#include "fixture.hpp"

namespace accord::mock::test {
namespace {

TEST_F(HazardsFound, UnderEverySchedule) {
  for (const char* schedule : {"lazy", "eager", "random"}) {
    const Strings options = {"--schedule", schedule};
    expect_twins("read-after-write", "HAZARD-READ-AFTER-WRITE", 3, options);
    expect_twins("write-after-read", "HAZARD-WRITE-AFTER-READ", 3, options);
    expect_twins("write-twice", "HAZARD-WRITE-AFTER-WRITE", 3, options);
    expect_twins("pinned-target", "HAZARD-WRITE-AFTER-WRITE", 3, options);
    expect_twins("pageable-target", "HAZARD-WRITE-AFTER-WRITE", 3, options);
    expect_twins("map-too-early", "HAZARD-READ-AFTER-WRITE", 3, options);
    expect_twins("behind-a-gate", "HAZARD-WRITE-AFTER-WRITE", 3, options);
    expect_twins("free-pinned", "HAZARD-FREED-IN-USE", 3, options);
    expect_twins("free-svm", "HAZARD-FREED-IN-USE", 3, options);
    expect_twins("read-unwritten", "READ-UNWRITTEN", 0, options);
    expect_twins("read-copy-of-unwritten", "READ-UNWRITTEN", 0, options);
    expect_twins("skip-flush", "WAIT-UNFLUSHED", 0, options);
    expect_twins("read-early", "HAZARD-EARLY-HOST-ACCESS", 3, {"--schedule", schedule, "--guard-host"});
  }
}

TEST_F(HazardsFound, InWhatKernelsReallyTouch) {
  expect_twins("upload-under-kernel", "HAZARD-WRITE-AFTER-READ", 3);
  EXPECT_THAT(first_finding()["message"].get<std::string>(),
              testing::StartsWith("bytes 4096..8191 of buffer 1"));
  expect_twins("two-kernels", "HAZARD-WRITE-AFTER-WRITE", 3);
  expect_twins("overrun", "KERNEL-WRITES-PAST-END", 3);
  EXPECT_THAT(outcome.output, HasSubstr("bytes 248..255"));
}

TEST_F(HazardsFound, AsPossibleOnPoclWhenAtomicOrWhenTheKernelRanUnwatched) {
  expect_twins("upload-under-kernel", "HAZARD-WRITE-AFTER-READ", 3, {"--kernels", "fast"});
  expect_twins("overrun", "KERNEL-WRITES-PAST-END", 3, {"--kernels", "fast"});
  expect_twins("two-atomic-kernels", "HAZARD-WRITE-AFTER-WRITE", 0, {"--kernels", "fast"});
  EXPECT_EQ(hazard("upload-under-kernel", {"--schedule", "eager", "--kernels", "fast"}), 0);
  EXPECT_THAT(outcome.output, HasSubstr("(warning)  possibly bytes 4096..8191"));
}

TEST_F(HazardsFound, InHostMemory) {
  expect_twins("change-source", "HAZARD-SOURCE-CHANGED", 3);
  hazard("read-early");
  EXPECT_THAT(outcome.output, testing::StartsWith("7c7c7c7c "));
  hazard("read-early", {"--guard-host"});
  EXPECT_EQ(first_finding()["steps"][1]["line"], std::stoi(outcome.output.substr(9))) << outcome.output;
}

TEST_F(HazardsFound, WithBothLinesTheBytesAndRepeatsFolded) {
  hazard("write-twice");
  size_t length = 0;
  const int first = std::stoi(outcome.output, &length);
  const int second = std::stoi(outcome.output.substr(length));
  const Json finding = first_finding();
  EXPECT_EQ(finding["count"], 3);
  EXPECT_EQ(finding["message"], "bytes 4..11 of buffer 1 (16 B)");
  EXPECT_THAT(finding["steps"][0]["stack"][1].get<std::string>(),
              HasSubstr(":" + std::to_string(first) + ")"));
  EXPECT_THAT(finding["steps"][1]["stack"][1].get<std::string>(),
              HasSubstr(":" + std::to_string(second) + ")"));
  EXPECT_EQ(finding["steps"][2]["call"], "clCreateBuffer");
  EXPECT_EQ(hazard("write-twice", {"--no-hazards"}), 0);
}

TEST_F(HazardsFound, ThroughTheReferenceLibraryAtTheCallersLines) {
  EXPECT_EQ(mock({"--", STREAM_CLIENT, "mended"}), 0) << outcome.output;
  EXPECT_EQ(mock({"--", STREAM_CLIENT}), 3);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("HAZARD-READ-AFTER-WRITE  bytes 0..4095"),
                    HasSubstr("offloadMemcpyAsyncHtoD, from push_panel (stream_client.c:7)"),
                    HasSubstr("offloadMemcpyAsyncDtoH, from pull_panel (stream_client.c:12)")));
}

TEST_F(HazardsFound, BetweenDbmBatchesByTheByte) {
  EXPECT_EQ(mock({"--", BATCH_CLIENT}), 0) << outcome.output;
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(mock({"--", BATCH_CLIENT, "overlap"}), 3);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("HAZARD-READ-AFTER-WRITE  bytes 96..119"),
                                    HasSubstr("dbm_multiply_gpu_launch_kernel")));
}

}  // namespace
}  // namespace accord::mock::test
