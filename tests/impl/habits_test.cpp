// Which calls each driver gets. PoCL stands in for the others, under their names.
#include "client.hpp"

namespace accord::test {
namespace {

using testing::Not;

Environment disguised(Environment environment) {
  environment.emplace("LD_PRELOAD", DISGUISE);
  environment.emplace("ACCORD_BACKEND", std::nullopt);
  return environment;
}

int occurrences(const std::string& output, const std::string& word) {
  int count = 0;
  for (size_t at = 0; (at = output.find(word, at)) != std::string::npos; ++at) ++count;
  return count;
}

// The client uploads twice, launches, records an event, asks until that has occurred, and downloads.
TEST(Habits, FollowTheDriversOwnName) {
  struct Expected {
    const char *suffix, *row;
    int flushes, markers, migrations, forced;
  };
  for (const Expected& expected : {Expected{"NEW", "generic", 5, 1, 2, 0},
                                   {"NV", "nvidia", 1, 0, 0, 0},
                                   {"AMD", "amd", 1, 1, 2, 0},
                                   {"INTEL", "intel", 5, 1, 2, 1},
                                   {"POCL", "pocl", 5, 1, 2, 0}}) {
    const std::string output = multiply_with(disguised(
        {{"DISGUISE_SUFFIX", expected.suffix},
         {"DISGUISE_EXTENSIONS", "cl_khr_fp64 cl_khr_int64_base_atomics cl_intel_mem_force_host_memory"}}));
    SCOPED_TRACE(output);
    EXPECT_THAT(output, HasSubstr(std::string("with ") + expected.row + " habits"));
    EXPECT_EQ(occurrences(output, "<flush>"), expected.flushes);
    EXPECT_EQ(occurrences(output, "<marker>"), expected.markers);
    EXPECT_EQ(occurrences(output, "<migration>"), expected.migrations);
    EXPECT_EQ(occurrences(output, "<forced to the host>"), expected.forced);
  }
}

TEST(Habits, SettingOffersEachRowAndOverridesTheDriver) {
  std::istringstream rows(HABITS);
  std::string list = "auto";
  for (std::string row; rows >> row; list += ", " + row) {
    EXPECT_THAT(multiply_with({{"ACCORD_HABITS", row}}, "priorities"), HasSubstr("with " + row + " habits"));
  }
  EXPECT_THAT(run_with({INFO}, {{"ACCORD_HABITS", "rocm"}}).output, HasSubstr("one of " + list + "\n"));
}

TEST(Habits, IntelsFlagNeedsItsExtension) {
  EXPECT_THAT(multiply_with(disguised({{"DISGUISE_SUFFIX", "INTEL"}})), Not(HasSubstr("<forced")));
}

TEST(Habits, PrioritiesReachADriverThatHasThem) {
  EXPECT_EQ(
      run_with({CLIENT, "priorities"},
               disguised({{"DISGUISE_EXTENSIONS", "cl_khr_priority_hints cl_khr_create_command_queue"}}))
          .output,
      "range 3 to 1\n<high><medium><low><low>");
  EXPECT_EQ(run_with({CLIENT, "priorities"}, disguised({{"DISGUISE_EXTENSIONS", "cl_khr_fp64"}})).output,
            "range 0 to 0\n");
}

TEST(Habits, DeviceNameCannotSteerTheTerminal) {
  const Environment environment =
      disguised({{"DISGUISE_NAME", "Grüße®\nfake\r\033[2J\xe2\x80\xae\xe2\x81\xa6\xc2\x9b\x9b\xe2\x80"}});
  const char* const shown = "Grüße®\\x0afake\\x0d\\x1b[2J\\u202e\\u2066\\u009b\\x9b\\xe2\\x80";
  EXPECT_THAT(run_with({INFO}, environment).output, HasSubstr(shown));
  EXPECT_THAT(multiply_with(environment, "priorities"), HasSubstr(shown));
  EXPECT_THAT(run_with({INFO}, {{"ACCORD_KERNELS", "a\033b"}}).output, HasSubstr("\"a\\x1bb\""));
}

}  // namespace
}  // namespace accord::test
