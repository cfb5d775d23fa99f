#include <csignal>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

TEST_F(Tool, AGoodProgramPassesWithASummary) {
  EXPECT_EQ(client("good"), 0) << outcome.output;
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("h100, lazy schedule, seed 1"), HasSubstr("overlapped")));
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(report()["format"], 1);
  EXPECT_EQ(report()["calls"]["clCreateContext"], 1);
  EXPECT_EQ(report()["devices"][0]["peak_device_bytes"], 512);
  EXPECT_EQ(client("good", {"--quiet"}), 0);
  EXPECT_EQ(outcome.output, "");
}

TEST_F(Tool, TheCommandsStatusAndSignalPassThrough) {
  EXPECT_EQ(mock({"--", "sh", "-c", "\"$0\" allocate; exit 42", MOCK_CLIENT}), 42);
  client("crash");
  EXPECT_EQ(outcome.signal, SIGABRT);
  EXPECT_EQ(report()["command"]["signal"], SIGABRT);
}

TEST_F(Tool, ACrashKeepsFindingsAndTrace) {
  EXPECT_EQ(client("release-twice-and-crash"), 3);
  EXPECT_THAT(findings(), ElementsAre("USE-AFTER-RELEASE"));
  EXPECT_EQ(report()["findings"][0]["count"], 2);
  client("crash", {"--trace", folder.file("trace.json")});
  EXPECT_THAT(Json::parse(text_of("trace.json")).dump(), HasSubstr("clEnqueueReadBuffer"));
}

TEST_F(Tool, ACommandThatNeverUsesTheDeviceFails) {
  EXPECT_EQ(mock({"--", "true"}), 3);
  EXPECT_THAT(findings(), ElementsAre("DEVICE-NOT-USED"));
}

TEST_F(Tool, ALeakIsAWarningUnlessAskedOtherwise) {
  EXPECT_EQ(client("leak"), 0);
  EXPECT_THAT(outcome.output,
              HasSubstr("LEAK (warning)  mock_client exited without releasing 1 buffer (3 MiB)"));
  EXPECT_EQ(client("leak", {"--fail-on", "Leak"}), 3);
  EXPECT_EQ(client("leak", {"--fail-on", "warning"}), 3);
  EXPECT_EQ(client("good", {"--fail-on", "leak,warning"}), 0);
}

TEST_F(Tool, AFaultFiresOrIsReported) {
  EXPECT_EQ(client("allocate", {"--fault", "oom", "--verbose"}), 1);
  EXPECT_THAT(outcome.output, HasSubstr("clCreateBuffer returns -4: an injected fault"));
  EXPECT_EQ(report()["faults"][0]["fired"], 1);
  EXPECT_EQ(client("allocate", {"--fault", "oom:nth=2"}), 3);
  EXPECT_THAT(outcome.output, HasSubstr("oom:nth=2 never fired; occasions that matched it: 1"));
  EXPECT_EQ(client("arm-and-quit"), 3);
  EXPECT_THAT(findings(), ElementsAre("FAULT-NEVER-FIRED", "LEAK"));
}

TEST_F(Tool, ChildProcessesAreFollowedAndMerged) {
  EXPECT_EQ(mock({"--", "sh", "-c", "\"$0\" release-twice & \"$0\" release-twice & \"$0\" leak; wait",
                  MOCK_CLIENT}),
            3);
  EXPECT_THAT(findings(), ElementsAre("USE-AFTER-RELEASE", "LEAK"));
  EXPECT_EQ(report()["findings"][0]["count"], 4);
  EXPECT_EQ(report()["processes"], 3);
}

TEST_F(Tool, AForkedChildKeepsItsOwnBooks) {
  EXPECT_EQ(client("fork"), 3);
  EXPECT_THAT(outcome.output, testing::StartsWith("0\n"));
  EXPECT_EQ(report()["calls"]["clReleaseMemObject"], 3);
}

TEST_F(Tool, TheControlTableCountsFindings) {
  EXPECT_EQ(client("count-findings"), 3);
  EXPECT_THAT(outcome.output, testing::StartsWith("2\n"));
}

TEST_F(Tool, TheReplayCommandRepeatsTheRun) {
  const std::string file = scenario("seed = 9\n", "it's <a> $file.toml");
  ASSERT_EQ(client("release-twice", {"--scenario", file, "--schedule", "RANDOM", "--fault", "clFin*:nth=1"}),
            3);
  const std::string folder_of_mock = std::string(ACCORD_MOCK).substr(0, std::string(ACCORD_MOCK).rfind('/'));
  const std::string replay = report()["findings"][0]["replay"];
  const support::Outcome again =
      support::run({.words = {"/bin/sh", "-c", replay},
                    .environment = {{"PATH", folder_of_mock + ":" + std::getenv("PATH")}}});
  EXPECT_EQ(again.output, outcome.output);
}

TEST_F(Tool, ForeignTextStaysTextInReports) {
  ASSERT_EQ(mock({"--junit", folder.file("report.xml"), "--", MOCK_CLIENT, "release-twice", "<b>&\"\xff\x1b",
                  "--json"}),
            3);
  EXPECT_THAT(text_of("report.xml"),
              AllOf(HasSubstr("<failure"), HasSubstr("USE-AFTER-RELEASE"), Not(HasSubstr("<b>"))));
  EXPECT_EQ(report()["command"]["words"][3], "--json");
  EXPECT_THAT(outcome.output, Not(HasSubstr("\x1b")));
}

TEST_F(Tool, BadUsageNamesItsCauseAndRunsNothing) {
  const std::vector<std::pair<Strings, std::string>> cases = {
      {{"--profile", "h10"}, "\"h100\""},
      {{"--schedule", "lasy"}, "\"lazy\""},
      {{"--seed", "-1"}, "--seed"},
      {{"--seed", "0x10"}, "--seed"},
      {{"--timeout", "nan"}, "--timeout"},
      {{"--explore", "0x2"}, "--explore"},
      {{"--junit", ""}, "--junit was given an empty value"},
      {{"--scenario=", "--quiet"}, "--scenario was given an empty value"},
      {{"--sarif", folder.file("./report.json")}, "--json and --sarif name the same file"},
      {{"--scenario", scenario(""), "--trace", scenario("")}, "--scenario and --trace"},
      {{"--profile", "a\nb"}, "\"a\\nb\""},
      {{"--wrong-status", "1"}, "--sweep-faults"},
      {{"--fault", "oom:nht=1"}, "\"nth\""},
      {{"--fail-on", "leeks"}, "\"leak\""},
      {{"--frobnicate"}, "--frobnicate"},
      {{"stray"}, "stray"},
      {{"--scenario", folder.file("absent.toml")}, "absent.toml"},
      {{"--trace", folder.file("absent/trace.json")}, "absent"}};
  for (const auto& [options, cause] : cases) {
    EXPECT_EQ(client("races", options), 2) << options[0];
    EXPECT_THAT(outcome.output, AllOf(testing::StartsWith("accord-mock: "), HasSubstr(cause)));
  }
  EXPECT_EQ(mock({}), 2);
  EXPECT_EQ(mock({"--", folder.file("no-program")}), 2);
}

TEST_F(Tool, ListsItsProfilesAndTakesACopyOfOne) {
  EXPECT_EQ(mock({"--list-profiles"}), 0);
  EXPECT_EQ(outcome.output, "awkward\nh100\nintegrated\nmax1550\nmi250x\nminimal\nno-device\ntwo-gpus\n");
  ASSERT_EQ(mock({"--profile", "awkward", "--print-scenario"}), 0);
  const std::string printed = outcome.output;
  ASSERT_EQ(mock({"--profile", scenario(printed), "--print-scenario"}), 0);
  EXPECT_EQ(outcome.output, printed);
}

TEST_F(Tool, ARunOnAPrintedProfileHasThatProfilesName) {
  ASSERT_EQ(mock({"--profile", "awkward", "--seed", "010", "--print-scenario"}), 0);
  const std::string printed = outcome.output;
  const std::string edited = printed.substr(0, printed.rfind("jitter"));
  const std::string unnamed = printed.substr(printed.find("description"));
  for (const std::string& text : {edited, unnamed}) {
    EXPECT_EQ(client("allocate", {"--scenario", scenario(text)}), 0);
    EXPECT_THAT(outcome.output,
                HasSubstr("awkward as changed by " + scenario(text) + ", lazy schedule, seed 10"));
    EXPECT_EQ(report()["profile"], "awkward");
  }
}

TEST_F(Tool, AScenarioFromAPipeCanBeReplayed) {
  const auto bash = [](const std::string& line) {
    return support::run({{"bash", "-c", "PATH=${0%/*}:$PATH; " + line, ACCORD_MOCK}}).output;
  };
  const std::string first =
      bash("accord-mock --scenario <(echo \"faults = ['clFin*']\"; echo seed = 4) -- " MOCK_CLIENT
           " release-twice");
  const size_t start = first.find("replay: ") + 8;
  EXPECT_THAT(first, HasSubstr("fault clFin*"));
  EXPECT_EQ(bash(first.substr(start, first.find('\n', start) - start)), first);
}

TEST_F(Tool, EveryResultOfSarifHasAPlace) {
  const std::string unused = scenario("\n[[suppress]]\nid = 'BAD-SVM-FREE'\nreason = 'x'");
  const auto places = [&](const Strings& command) {
    Strings words = {"--sarif", folder.file("out.sarif"), "--suppressions", unused, "--"};
    words.insert(words.end(), command.begin(), command.end());
    mock(words);
    Strings found;
    const Json sarif = Json::parse(text_of("out.sarif"));
    for (const Json& result : sarif["runs"][0]["results"]) {
      const Json& place = result.at("locations").at(0).at("physicalLocation");
      found.push_back(place.at("artifactLocation").at("uri").get<std::string>() + ":" +
                      place.at("region").at("startLine").dump());
    }
    return found;
  };
  EXPECT_THAT(places({"true"}), ElementsAre("true:1", testing::EndsWith("scenario.toml:2")));
  EXPECT_THAT(places({MOCK_CLIENT, "leak"}), ElementsAre(HasSubstr("client"), HasSubstr("scenario.toml")));
}

TEST_F(Tool, SuppressionFilesAddUpAndShippedOnesNeedNoMatch) {
  Strings options = {"--fail-on", "warning"};
  for (const std::string& file : {scenario("[[suppress]]\nid = 'LEAK'\nreason = 'x'"),
                                  std::string(ACCORD_DOCS "/../mockdev/suppressions/cp2k.toml"),
                                  std::string(ACCORD_DOCS "/../mockdev/suppressions/dbcsr.toml")}) {
    options.insert(options.end(), {"--suppressions", file});
  }
  EXPECT_EQ(client("leak", options), 0) << outcome.output;
  EXPECT_EQ(client("allocate", options), 3);
  EXPECT_THAT(findings(), ElementsAre("UNUSED-SUPPRESSION"));
  EXPECT_THAT(report()["replay"].get<std::string>(), AllOf(HasSubstr("cp2k.toml"), HasSubstr("dbcsr.toml")));
}

TEST_F(Tool, ASweepIsToldWhatAWrongResultLooksLike) {
  const auto sweep = [this](Strings options, const char* script) {
    options.insert(options.end(),
                   {"--sweep-faults", "--fold", "--quiet", "--", "sh", "-c", script, SWEEP_CLIENT});
    return mock(options);
  };
  // The client exits with 1 if it finds no device.
  EXPECT_EQ(sweep({"--wrong-status", "2,3"}, "$0"), 0);
  EXPECT_EQ(sweep({"--wrong-status", "2,1"}, "$0"), 3);
  EXPECT_THAT(findings(), ElementsAre("SWEEP-WRONG-RESULT"));
  EXPECT_THAT(outcome.output, HasSubstr("clGetDeviceIDs"));
  EXPECT_EQ(sweep({"--wrong-output", "MISMATCH"}, "$0 || { seq 20000; printf MIS; echo MATCH; seq 20000; }"),
            3);
  EXPECT_THAT(report()["sweep"].dump(), AllOf(HasSubstr("wrong result"), HasSubstr("handled")));
  EXPECT_EQ(sweep({"--wrong-output", "ok"}, "$0; echo ok"), 3);
  EXPECT_THAT(outcome.output, HasSubstr("without any fault"));
}

TEST_F(Tool, TheLibraryKeepsItsPoolsAndLosesWhatWouldNotRepeat) {
  const auto settings = [](const std::optional<std::string>& plain, const std::optional<std::string>& cache) {
    return support::run(
               {{ACCORD_MOCK, "--", "sh", "-c", "echo $ACCORD_PLAIN,$ACCORD_CACHE,$ACCORD_SPECIALIZE"},
                {{"ACCORD_PLAIN", plain}, {"ACCORD_CACHE", cache}, {"ACCORD_SPECIALIZE", std::nullopt}}})
        .output;
  };
  EXPECT_THAT(settings({}, {}), testing::StartsWith(",off,never\n"));
  EXPECT_THAT(settings("1", "auto"), testing::StartsWith("1,auto,\n"));
}

TEST_F(Tool, FlagsWinOverTheScenarioAndThatOverItsProfile) {
  const std::string file =
      scenario("profile = 'two-gpus'\nseed = 5\nschedule = 'eager'\ndevice.memory = '1 GiB'\n");
  ASSERT_EQ(mock({"--scenario", file, "--seed", "6", "--print-scenario"}), 0);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("seed = 6"), HasSubstr("schedule = \"eager\""), HasSubstr("count = 2"),
                    HasSubstr("\nmemory = \"1 GiB\""), HasSubstr("Mock H100")));
}

TEST_F(Tool, WithoutPoclOnlyKernelsAreMissing) {
  const Strings without = {"--", "env", "ACCORD_MOCK_POCL=" + folder.file("none.so"), MOCK_CLIENT};
  Strings words = without;
  words.emplace_back("good");
  EXPECT_EQ(mock(words), 0);
  words.back() = "build";
  EXPECT_EQ(mock(words), 1);
  EXPECT_THAT(findings(), ElementsAre("NO-COMPILER"));
}

TEST_F(Tool, ALaunchThatPoclRefusesIsAnError) {
  EXPECT_EQ(client("wide-group"), 0) << outcome.output;
  EXPECT_EQ(
      mock({"--kernels", "fast", "--", "env", "POCL_MAX_WORK_GROUP_SIZE=16", MOCK_CLIENT, "wide-group"}), 3);
  EXPECT_THAT(findings(), ElementsAre("KERNEL-NOT-RUN"));
}

TEST_F(Tool, AKernelIsSkippedAtExitAndABadFreeIsFound) {
  EXPECT_EQ(client("kernel-at-exit"), 0);
  EXPECT_THAT(findings(), ElementsAre("KERNEL-AT-EXIT", "LEAK"));
  EXPECT_EQ(client("bad-svm-free"), 3);
  EXPECT_THAT(findings(), ElementsAre("BAD-SVM-FREE"));
}

}  // namespace
}  // namespace accord::mock::test
