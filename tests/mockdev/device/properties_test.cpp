#include "../random_program.hpp"
#include "fixture.hpp"

namespace accord::mock::test {
namespace {

TEST(AnyRandomProgram, GivesTheResultOfRunningItsCommandsInTurn) {
  for (unsigned seed = 1; seed <= 100; ++seed) {
    Rig rig;
    const RandomOutcome outcome = run_random_program(rig, seed, 150);
    ASSERT_EQ(outcome.got, outcome.expected) << "seed " << seed;
    ASSERT_EQ(rig.counter(ACCORD_MOCK_PENDING_COMMANDS), 0U) << "seed " << seed;
  }
}

}  // namespace
}  // namespace accord::mock::test
