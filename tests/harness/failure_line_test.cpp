// The texts come from GoogleTest itself, so that a release that words them differently fails here.
#include <gtest/gtest-spi.h>

#include "harness/check.hpp"

namespace accord::check {
namespace {

std::string line_of(const std::function<void()>& assertion) {
  ::testing::TestPartResultArray results;
  {
    const ::testing::ScopedFakeTestPartResultReporter reporter(&results);
    assertion();
  }
  return failure_line(results.GetTestPartResult(0).message());
}

}  // namespace

TEST(FailureLine, PutsTheMessageBeforeTheValues) {
  EXPECT_EQ(line_of([] { EXPECT_THAT(std::size_t{3}, Le(2U)) << "the count"; }),
            "the count: got 3, expected one that is <= 2");
  EXPECT_EQ(line_of([] { EXPECT_THAT(1 + 2, Eq(2)); }), "1 + 2: got 3, expected one that is equal to 2");
}

TEST(FailureLine, GivesTheFirstWrongByteInPlaceOfAllBytes) {
  for (const std::size_t size : {2, 100}) {
    EXPECT_EQ(line_of([&] {
                EXPECT_THAT(Bytes(size, '}'), HasBytes(patched(Bytes(size, '}'), 1, {0}))) << "a copy";
              }),
              fmt::format("a copy: byte 1 is 0x7D, expected 0x00 (1 of {} differ)", size));
  }
}

TEST(FailureLine, KeepsOtherText) {
  EXPECT_EQ(line_of([] { ADD_FAILURE() << "not exported: x"; }), "not exported: x");
  EXPECT_THAT(line_of([] { EXPECT_EQ(1, 2) << "why"; }), ::testing::EndsWith("why"));
}

TEST(FailureLine, DropsALastNewLine) {
  EXPECT_EQ(failure_line("Failed\nnot exported: x\n"), "not exported: x");
  EXPECT_EQ(failure_line("Value of: n\nExpected: is 2\n  Actual: 3\nthe count\n"),
            "the count: got 3, expected one that is 2");
  EXPECT_EQ(failure_line("other text\n"), "other text");
}

}  // namespace accord::check
