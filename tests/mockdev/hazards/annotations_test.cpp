#include "fixture.hpp"

namespace accord::mock::test {
namespace {

using Annotations = HazardsFound;

TEST_F(Annotations, ALibrarysOwnWaitsOrderNothing) {
  expect_twins("race-behind-own-waits-of-context", "HAZARD-READ-AFTER-WRITE", 3);
  expect_twins("race-behind-own-wait", "HAZARD-READ-AFTER-WRITE", 3);
  EXPECT_EQ(first_finding()["steps"][0]["what"], "fill on queue 2 \"panels\"");
  expect_twins("source-changed-behind-own-wait", "HAZARD-SOURCE-CHANGED", 3);
}

TEST_F(Annotations, APieceOfAPoolIsAnAllocationOfItsOwn) {
  expect_twins("recycled-too-early", "HAZARD-WRITE-AFTER-WRITE", 3);
  expect_twins("recycled-bytes-read", "READ-UNWRITTEN", 0);
  EXPECT_EQ(first_finding()["message"], "bytes 0..3 of buffer 1 (1000 B)");
  expect_line_in("alloc");
  expect_twins("kernel-past-piece", "KERNEL-WRITES-PAST-END", 3);
  expect_twins("transfer-across-pieces", "POOL-OVERRUN", 3);
  EXPECT_EQ(first_finding()["message"], "bytes 0..259 of the piece at 256 of buffer 1 (256 B)");
  expect_twins("piece-used-after-free", "USE-AFTER-RELEASE", 3);
  expect_line_in("free");
  expect_twins("piece-leaked", "LEAK", 0);
  expect_line_in("made");
  expect_twins("taken-back-twice", "BAD-ANNOTATION", 3);
}

TEST_F(Annotations, StagingHidesNoRace) {
  for (const Strings& options : {Strings{}, Strings{"--schedule", "eager"}, Strings{"--guard-host"}}) {
    expect_twins("race-through-staging", "HAZARD-READ-AFTER-WRITE", 3, options);
  }
}

TEST_F(Annotations, ALaunchTouchesOnlyWhatItIsNarrowedTo) {
  expect_twins("narrowed-launch", "HAZARD-WRITE-AFTER-WRITE", 3, {"--fail-on", "warning"});
}

}  // namespace
}  // namespace accord::mock::test
