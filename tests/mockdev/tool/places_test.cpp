// Findings, faults and traces speak of the user's own lines and calls.
#include <algorithm>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

class Places : public Tool {
 protected:
  // "function (file:line)" for the line that ends in this comment.
  static std::string place(const std::string& function, const std::string& file, const std::string& comment) {
    const std::string text = support::read_text_file(TOOL_TESTS "/" + file, 1 << 20);
    const std::string before = text.substr(0, text.find((file.ends_with(".py") ? "# " : "/* ") + comment));
    return function + " (" + file + ":" + std::to_string(std::ranges::count(before, '\n') + 1) + ")";
  }

  Json step(int finding, int index) const { return report()["findings"].at(finding)["steps"].at(index); }
};

TEST_F(Places, OneMissingWaitIsOneFindingAndTwoAreTwo) {
  EXPECT_EQ(mock({"--", PLACES_CLIENT, "one-wait"}), 3);
  EXPECT_THAT(findings(), ElementsAre("HAZARD-WRITE-AFTER-WRITE")) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("The same wait cures 2 more"));
  EXPECT_EQ(report()["findings"][0]["same_cause"].size(), 2U);
  EXPECT_EQ(mock({"--", PLACES_CLIENT, "free"}), 3);
  EXPECT_THAT(findings(), ElementsAre("HAZARD-FREED-IN-USE"));
  EXPECT_EQ(report()["findings"][0]["same_cause"].size(), 1U);
  EXPECT_EQ(mock({"--", PLACES_CLIENT, "downloads"}), 3);
  EXPECT_THAT(findings(), testing::Contains("DOWNLOAD-NEVER-AWAITED").Times(1));
  EXPECT_EQ(report()["findings"][0]["same_cause"].size(), 1U);
  EXPECT_EQ(mock({"--", PLACES_CLIENT, "two-waits"}), 3);
  EXPECT_EQ(findings().size(), 2U);
}

TEST_F(Places, ASuppressedHazardHidesNoOtherOfItsWait) {
  const std::string first = place("", "places_client.c", "first");
  const std::string file = scenario("[[suppress]]\nid = 'HAZARD-*'\nreason = 'x'\nwhere = '" +
                                    first.substr(2, first.size() - 3) + "'");
  EXPECT_EQ(mock({"--suppressions", file, "--", PLACES_CLIENT, "one-wait"}), 3);
  EXPECT_EQ(report()["suppressed"].size(), 1U);
  EXPECT_EQ(findings().size(), 1U);
}

TEST_F(Places, InlinedCallsHaveTheirOwnLines) {
  mock({"--", PLACES_CLIENT, "one-wait"});
  EXPECT_EQ(step(0, 0)["origin"], place("fill", "places_client.c", "inlined"));
  EXPECT_EQ(step(0, 0)["stack"][1], place("one_wait_missing", "places_client.c", "first"));
}

TEST_F(Places, AStrippedProgramHasFileAndOffset) {
  ASSERT_TRUE(support::run({{"strip", "-o", folder.file("bare"), PLACES_CLIENT}}).succeeded());
  mock({"--", folder.file("bare"), "two-waits"});
  // The call is inlined into main, which a build with line counters exports.
  EXPECT_THAT(step(0, 0)["origin"].get<std::string>(),
              testing::MatchesRegex(R"((\?|main) \(bare\+0x[0-9a-f]+\))"));
}

TEST_F(Places, ALeakNamesWhereEachThingWasMade) {
  mock({"--", PLACES_CLIENT, "leak"});
  EXPECT_THAT(findings(), ElementsAre("LEAK"));
  EXPECT_EQ(step(0, 0)["what"], "2 buffers (2 KiB)");
  EXPECT_EQ(step(0, 0)["origin"], place("leak_scratch", "places_client.c", "scratch"));
  EXPECT_EQ(step(0, 1)["origin"], place("leak", "places_client.c", "event"));
  const std::string file = scenario("[[suppress]]\nid = 'LEAK'\nwhere = 'leak_scratch'\nreason = 'x'");
  EXPECT_EQ(mock({"--suppressions", file, "--fail-on", "leak", "--", PLACES_CLIENT, "leak"}), 3);
  EXPECT_EQ(report()["findings"][0]["message"], "mock_places_client exited without releasing 1 event");
}

TEST_F(Places, PythonHasItsOwnLines) {
  ASSERT_EQ(mock({"--", "/usr/bin/python3", TOOL_TESTS "/places_client.py"}), 3);
  EXPECT_EQ(report()["command"]["exit_code"], 0) << outcome.output;
  EXPECT_THAT(findings(), ElementsAre("HAZARD-READ-AFTER-WRITE", "HAZARD-READ-AFTER-WRITE"));
  EXPECT_EQ(step(1, 0)["origin"], place("race", "places_client.py", "upload"));
  EXPECT_EQ(step(1, 1)["origin"], place("race", "places_client.py", "download"));
  EXPECT_EQ(step(1, 1)["file"], TOOL_TESTS "/places_client.py");
  EXPECT_THAT(step(1, 1)["stack"].get<Strings>(),
              testing::Contains(place("<module>", "places_client.py", "again")));
}

TEST_F(Places, AFaultFailsACallOfTheLibrary) {
  for (const char* fault : {"c_dbcsr_acc_dev_mem_allocate:nth=2", "*_MEM_ALLOCATE:min-size=1kB"}) {
    EXPECT_EQ(mock({"--fault", fault, "--", LIBRARY_CLIENT}), 0) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("no large buffer"));
    EXPECT_EQ(report()["faults"][0]["place"],
              "c_dbcsr_acc_dev_mem_allocate, from " + place("main", "library_client.c", "large"));
  }
  EXPECT_EQ(report()["library_calls"]["c_dbcsr_acc_dev_mem_allocate"], 2);
  EXPECT_EQ(mock({"--fault", "offloadMalloc:nth=2", "--", STREAM_CLIENT, "mended"}), 3);
  EXPECT_THAT(outcome.output, HasSubstr("occasions that matched it: 1"));
  EXPECT_EQ(client("allocate", {"--fault", "offloadMalloc"}), 3);
  EXPECT_THAT(outcome.output, HasSubstr("No library announced"));
  EXPECT_EQ(client("allocate", {"--fault", "offloadMaloc"}), 2);
  EXPECT_THAT(outcome.output, HasSubstr("\"offloadMalloc\""));
}

TEST_F(Places, ASweepFindsTheUncheckedCallOfTheLibrary) {
  EXPECT_EQ(mock({"--sweep-faults", "--sweep-only", "c_dbcsr_acc_mem*,*_sync", "--wrong-status", "9", "--",
                  LIBRARY_CLIENT}),
            3);
  EXPECT_THAT(findings(), ElementsAre("SWEEP-WRONG-RESULT"));
  EXPECT_EQ(step(0, 0)["origin"], place("main", "library_client.c", "unchecked"));
  EXPECT_EQ(report()["sweep"].size(), 6U);
  EXPECT_EQ(mock({"--sweep-faults", "--sweep-only", "offload*", "--", LIBRARY_CLIENT}), 2);
}

TEST_F(Places, ATraceShowsTheLibrarysCallsAndStreams) {
  ASSERT_EQ(mock({"--trace", folder.file("trace.json"), "--", LIBRARY_CLIENT}), 0) << outcome.output;
  Strings calls, causes, tracks;
  const Json trace = Json::parse(text_of("trace.json"));
  for (const Json& event : trace["traceEvents"]) {
    if (event.value("cat", "") == "library") calls.push_back(event["name"]);
    if (event.value("cat", "") == "command") causes.push_back(event["args"].value("library_call", ""));
    if (event["name"] == "thread_name") tracks.push_back(event["args"]["name"]);
  }
  EXPECT_THAT(calls, testing::IsSupersetOf({"c_dbcsr_acc_memcpy_h2d", "c_dbcsr_acc_stream_sync"}));
  EXPECT_THAT(causes, testing::Contains("c_dbcsr_acc_memcpy_d2h"));
  EXPECT_THAT(tracks, testing::Contains(HasSubstr("a \"panel\"")));
}

}  // namespace
}  // namespace accord::mock::test
