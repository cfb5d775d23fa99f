#include "tool.hpp"

namespace accord::check {

using Usage = Tool;

TEST_F(Usage, MistakesAreNamed) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"--backend", "./no-such.so"}, "No such file"},
      {{"--backend",
        file_with("text.so", "not a library, only some text that is long enough to be read as a header....")},
       "invalid ELF"},
      {{"--backend", "libm.so.6"}, "accord_add_adapter"},
      {{"--backend", "opencl_gpu_nobody"}, "opencl_cpu_pocl"},
      {{"--backend", ""}, "empty"},
      {{"--backend", backend("inline_adapter"), "--mock"}, "does not use OpenCL"},
      {{"--device", "9"}, "--device 9"},
      {{"--seed", "-1"}, "whole number"},
      {{"--timeout", "0"}, "--timeout"},
      {{"--timeout", "nan"}, "--timeout"},
      {{"--jobs", "0x2"}, "--jobs takes a whole number"},
      {{"--device", "010"}, "--device 10:"},
      {{"--json", ""}, "--json was given an empty value"},
      {{"--waivers=", "--strict"}, "--waivers was given an empty value"},
      {{"--only", ""}, "--only was given an empty value"},
      {{"--json", folder.file("r"), "--html", folder.file("./r")}, "--json and --html name the same file"},
      {{"--waivers", file_with("w", "format = 1"), "--junit", folder.file("w")}, "name the same file"},
      {{"compare", file_with("a.json", "{}"), "--html", folder.file("a.json")}, "name the same file"},
      {{"--only", "MEMSET-FILLS-BITES"}, "did you mean \"MEMSET-FILLS-BYTES\""},
      {{"--explain", "nothing"}, "unknown requirement"},
      {{"--require", "ofload"}, "did you mean \"offload\""},
      {{"--mock", "--profile", "h10"}, "did you mean \"h100\""},
      {{"--json", folder.file("no/report.json")}, "cannot write"},
      {{"--no-such-flag"}, "--no-such-flag"}};
  for (const auto& [words, message] : cases) {
    const auto outcome = run(words);
    EXPECT_EQ(outcome.exit_code, 2) << message;
    EXPECT_THAT(outcome.output, HasSubstr(message));
  }
}

TEST_F(Usage, BackendWithNoDeviceCannotBeUsed) {
  const auto outcome = support::run({{ACCORD_CHECK}, {{"OCL_ICD_VENDORS", folder.path()}}});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("finds no device"));
}

TEST_F(Usage, NameChoosesADriver) {
  EXPECT_EQ(check({"--backend", "OpenCL_CPU_PoCL", "--only", "OFFLOAD-WITHOUT-ACC"}).exit_code, 0);
  EXPECT_EQ(report().at("backend").at("label"), "opencl_cpu_pocl");
}

TEST_F(Usage, ListsAndExplains) {
  const std::string list = run({"--list", "--only", "MEMSET-*,!*ZERO*"}).output;
  EXPECT_THAT(list, HasSubstr("MEMSET-FILLS-BYTES"));
  EXPECT_THAT(list, Not(HasSubstr("MEMSET-ZERO-CLEARS")));
  EXPECT_THAT(run({"--explain", "event_wait_binds_at_call"}).output,
              HasSubstr("dbm_multiply_gpu_upload_packs"));
}

TEST_F(Usage, ListThatCannotBePrintedIsAnError) {
  EXPECT_EQ(support::run({{"sh", "-c", "\"$0\" --list >/dev/full", ACCORD_CHECK}}).exit_code, 2);
}

TEST_F(Usage, OffloadCheckNamesTheErrorAndThePlace) {
  EXPECT_EQ(support::run({{HEADERS_PROGRAM}}).output, "1 evaluation\n");
  for (const auto& [code, text] : {std::pair{"1", "a named error"}, {"2", "code 2"}, {"3", "code 3"}}) {
    const auto outcome = support::run({{HEADERS_PROGRAM, code}});
    EXPECT_EQ(outcome.signal, SIGABRT);
    EXPECT_THAT(outcome.output, ::testing::AllOf(HasSubstr(text), HasSubstr("headers.c:")));
  }
}

}  // namespace accord::check
