#include <accord/acc.h>

#include "accord/testing/library.hpp"
#include "tool.hpp"

namespace accord::check {

using Evidence = Tool;

TEST_F(Evidence, StaleControlsAloneAreNoPass) {
  const auto outcome =
      check({"--backend", backend("slow_missing_wait"), "--only", "EVENT-WAIT-BINDS-AT-CALL"});
  EXPECT_THAT(verdict("EVENT-WAIT-BINDS-AT-CALL"), ::testing::AnyOf("fail", "inconclusive"))
      << outcome.output;
}

TEST_F(Evidence, SearchThatRunsOutOfTimeBlamesNoBackend) {
  const auto outcome =
      check({"--backend", backend("slow_waits"), "--only", "ORDER-WITHIN-STREAM", "--timeout", "5"});
  EXPECT_EQ(verdict("ORDER-WITHIN-STREAM"), "inconclusive") << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("time ran out"));
  EXPECT_EQ(outcome.exit_code, 4);
}

TEST_F(Evidence, FreedBlocksThatTheAllocatorKeepsAreNoLeak) {
  const auto outcome = check({"--backend", backend("varied_sizes"), "--strict", "--only", "NO-GROWTH"});
  EXPECT_EQ(verdict("NO-GROWTH"), "pass") << outcome.output;
}

TEST_F(Evidence, DeviceThreadThatStartsLateGetsItsVerdict) {
  const auto outcome = check({"--backend", backend("late_worker"), "--only", "ORDER-BY-STREAM-SYNC,!acc"});
  EXPECT_EQ(verdict("ORDER-BY-STREAM-SYNC"), "pass") << outcome.output;
}

TEST_F(Evidence, BlockingPageableCopiesAreNotCalledSynchronous) {
  const auto outcome =
      check({"--backend", backend("starter"), "--strict", "--only", "PAGEABLE-IN-STREAM-ORDER"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("a call waited for the stream's earlier work"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("finished the work before its calls returned")));
}

TEST_F(Evidence, SlowCallThatWaitsGetsItsVerdictOnAFastDevice) {
  const auto outcome =
      check({"--backend", backend("fast_copies"), "--only", "EVENT-WAIT-IS-TRANSITIVE,!acc"});
  EXPECT_EQ(verdict("EVENT-WAIT-IS-TRANSITIVE"), "pass") << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("a call waited for the stream's earlier work"));
}

TEST_F(Evidence, SlowOrderingCallGetsItsVerdictOnAFastDevice) {
  const auto outcome =
      check({"--backend", backend("fast_copies"), "--only", "DEVICE-SYNC-COVERS-BOTH-INTERFACES,!acc"});
  EXPECT_EQ(verdict("DEVICE-SYNC-COVERS-BOTH-INTERFACES"), "pass") << outcome.output;
}

TEST_F(Evidence, StarterDoesNotSurviveAnInvalidCall) {
  const auto clear_null = [] {
    const testing::Library library(backend("no_device_calls"));
    reinterpret_cast<decltype(&c_dbcsr_acc_memset_zero)>(library.find("c_dbcsr_acc_memset_zero"))(
        nullptr, 0, 64, nullptr);
    reinterpret_cast<decltype(&c_dbcsr_acc_device_synchronize)>(
        library.find("c_dbcsr_acc_device_synchronize"))();
  };
  EXPECT_DEATH(clear_null(), "");
}

TEST_F(Evidence, RequiredRulesMakeNoInvalidCall) {
  for (const char* name : {"no_device_calls", "fragile"}) {
    const auto outcome =
        check({"--backend", backend(name), "--only", "LAST-ERROR-*,CLEAR-ERRORS-*,OUT-OF-MEMORY-*"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
    EXPECT_EQ(verdict("LAST-ERROR-CLEARS"), "pass") << name;
  }
}

TEST_F(Evidence, FailureNamesItsLineInTheCheck) {
  const auto outcome =
      check({"--backend", backend("mutant_last_error_sticks"), "--only", "LAST-ERROR-CLEARS"});
  EXPECT_THAT(outcome.output, ::testing::ContainsRegex(
                                  "offloadGetLastError for the second time after one failure: got -?[0-9]+, "
                                  "expected one that is equal to 0 \\[checks/errors.cpp:[0-9]+\\]"));
}

}  // namespace accord::check
