// On its default settings the library hides none of its caller's mistakes from the mock, and adds none.
#include "client.hpp"

namespace accord::test {
namespace {

support::Outcome on_mock(std::vector<std::string> words, const char* plain = "0") {
  words.insert(words.begin(), {MOCK, "--quiet", "--fail-on", "warning"});
  return run_with(std::move(words), {{"ACCORD_PLAIN", plain},
                                     {"ACCORD_TIDY_EXIT", plain},
                                     {"ACCORD_BACKEND", std::nullopt},
                                     {"ACCORD_SPECIALIZE", "never"}});
}

struct Mistake {
  const char* name;
  std::vector<const char*> words;  ///< That the report must have.
};

void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }

class Checked : public testing::TestWithParam<Mistake> {};

TEST_P(Checked, MistakeIsFoundAndItsMendedTwinIsClean) {
  for (const char* schedule : {"lazy", "eager"}) {
    SCOPED_TRACE(schedule);
    const support::Outcome buggy = on_mock({"--schedule", schedule, "--", CHECKED_CLIENT, GetParam().name});
    EXPECT_EQ(buggy.exit_code, 3);
    for (const char* word : GetParam().words) EXPECT_THAT(buggy.output, HasSubstr(word));
    const support::Outcome mended =
        on_mock({"--schedule", schedule, "--", CHECKED_CLIENT, GetParam().name, "mended"});
    EXPECT_TRUE(mended.succeeded()) << mended.output;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Mock, Checked,
    testing::Values(Mistake{"staged", {"HAZARD-", "\"panels\"", "\"results\"", "offloadMemcpyAsyncHtoD"}},
                    Mistake{"polled", {"HAZARD-READ-AFTER-WRITE"}},
                    Mistake{"destroyed", {"HAZARD-READ-AFTER-WRITE"}}, Mistake{"recycled", {"UNWRITTEN"}},
                    Mistake{"overrun", {"PAST-END"}}, Mistake{"tasks", {"HAZARD-WRITE-AFTER-READ"}},
                    Mistake{"leak", {"LEAK", "releasing 1 buffer (4 KiB)\n"}}));

TEST(Mock, LibrarysOwnObjectsAreNoLeak) {
  for (const char* plain : {"0", "1"}) {
    const support::Outcome outcome = on_mock({"--", CHECKED_CLIENT, "busy"}, plain);
    EXPECT_TRUE(outcome.succeeded()) << outcome.output;
  }
}

}  // namespace
}  // namespace accord::test
