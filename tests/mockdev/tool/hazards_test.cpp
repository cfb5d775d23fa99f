#include "config/record.hpp"
#include "fixture.hpp"

namespace accord::mock::test {
namespace {

class HazardsFound : public Tool {
 protected:
  int hazard(const char* name, Strings options = {}, bool mended = false) {
    options.insert(options.end(), {"--", HAZARD_CLIENT, name});
    if (mended) options.emplace_back("mended");
    return mock(options);
  }

  Json first_finding() const { return report()["findings"][0]; }
};

TEST_F(HazardsFound, AreSuppressedByPlaceAndOnlyWithAReason) {
  const auto with = [this](const std::string& text) {
    return hazard("write-twice", {"--suppressions", scenario(text), "--sarif", folder.file("out.sarif")});
  };
  EXPECT_EQ(
      with("[[suppress]]\nid = 'hazard-*'\nwhere = ['*write_twice', 'hazard_client.cpp']\nreason = 'a <b>'"),
      0);
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(report()["suppressed"][0]["reason"], "a <b>");
  EXPECT_EQ(Json::parse(text_of("out.sarif"))["runs"][0]["results"][0]["suppressions"][0]["justification"],
            "a <b>");
  EXPECT_EQ(with("[suppress]\nid = 'HAZARD-*'\nwhere = ['*write_twice', 'elsewhere']\nreason = 'x'"), 3);
  EXPECT_THAT(findings(), ElementsAre("HAZARD-WRITE-AFTER-WRITE", "UNUSED-SUPPRESSION"));
  EXPECT_EQ(with("[[suppress]]\nid = 'HAZARD-*'\nlevel = 'Warning'\nreason = 'x'"), 3);
  EXPECT_EQ(with("[[suppress]]\nid = 'HAZARD-*'\nlevel = 'error'\nreason = 'x'"), 0);
  EXPECT_EQ(with("[[suppress]]\nid = 'LEAK'"), 2);
  EXPECT_THAT(outcome.output, HasSubstr("reason"));
  EXPECT_EQ(with("[[suppress]]\nid = 'LEAK'\nreason = ' '"), 2);
  EXPECT_EQ(with("[[suppress]]\nid = 'LEEK'\nreason = 'x'"), 2);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("scenario.toml:2"), HasSubstr("\"LEAK\"")));
}

TEST_F(HazardsFound, AppearInSarifAtTheLaterAccess) {
  ASSERT_EQ(mock({"--sarif", folder.file("out.sarif"), "--", STREAM_CLIENT}), 3);
  const Json sarif = Json::parse(text_of("out.sarif"));
  const Json result = sarif["runs"][0]["results"][0];
  EXPECT_EQ(sarif["version"], "2.1.0");
  EXPECT_EQ(result["ruleId"], "HAZARD-READ-AFTER-WRITE");
  const Json place = result["locations"][0]["physicalLocation"];
  EXPECT_THAT(place["artifactLocation"]["uri"].get<std::string>(),
              testing::EndsWith("mockdev/stream_client.c"));
  EXPECT_EQ(place["region"]["startLine"], 12);
  EXPECT_EQ(result["relatedLocations"].size(), 2U);
  EXPECT_EQ(result.at("suppressions"), Json::array());
}

TEST_F(HazardsFound, ExploringReducesAFailureToTheDelayThatMatters) {
  EXPECT_EQ(hazard("fail-if-late", {"--explore", "5"}, true), 0);
  EXPECT_THAT(outcome.output, HasSubstr("schedule 5 of 5"));
  ASSERT_EQ(hazard("fail-if-late", {"--explore", "20"}), 3);
  EXPECT_THAT(findings(), ElementsAre("SCHEDULE-FAILURE"));
  ASSERT_EQ(first_finding()["steps"].size(), 1U);
  EXPECT_EQ(first_finding()["steps"][0]["what"], "fill (command 1 of queue 6)");
  EXPECT_THAT(first_finding()["replay"].get<std::string>(), HasSubstr("--delay 6:1 "));
  const std::string seed = report()["seed"].dump();
  EXPECT_EQ(hazard("fail-if-late", {"--schedule", "random", "--seed", seed, "--delay", "6:1"}), 1);
  EXPECT_EQ(hazard("fail-if-late", {"--schedule", "random", "--seed", seed, "--delay", "7:1"}), 0);
  EXPECT_EQ(hazard("fail-if-late", {"--delay", "6:1"}), 2);
  EXPECT_EQ(hazard("read-after-write", {"--explore", "3"}), 3);
  EXPECT_THAT(findings(), ElementsAre("HAZARD-READ-AFTER-WRITE"));
}

TEST_F(HazardsFound, ASweepSortsTheOutcomesOfEachFailure) {
  const auto outcomes = [this] {
    std::map<std::string, std::string> sorted;
    const Json all = report();
    for (const Json& result : all["sweep"]) sorted[result["fault"]] = result["outcome"];
    return sorted;
  };
  ASSERT_EQ(mock({"--sweep-faults", "--", SWEEP_CLIENT, "badly"}), 3);
  EXPECT_THAT(outcomes(), testing::IsSupersetOf(std::map<std::string, std::string>{
                              {"clGetDeviceIDs:nth=1", "clean abort"},
                              {"clCreateContext:nth=1,persist", "clean abort"},
                              {"clCreateBuffer:nth=2", "handled"},
                              {"clReleaseMemObject:nth=2", "handled"},
                              {"clCreateBuffer:nth=4", "leak"},
                              {"clCreateBuffer:nth=5", "crash"},
                              {"clCreateBuffer:nth=6", "hang"},
                              {"clCreateBuffer:nth=7", "hazard"}}));
  EXPECT_THAT(findings(), testing::IsSupersetOf({"SWEEP-CRASH", "SWEEP-HANG", "SWEEP-HAZARD", "SWEEP-LEAK"}));
  EXPECT_THAT(first_finding()["replay"].get<std::string>(), HasSubstr("clCreateBuffer:nth=5"));
  EXPECT_THAT(outcome.output, HasSubstr("fault 34 of 34"));
  ASSERT_EQ(mock({"--sweep-faults", "--fold", "--fail-on", "leak", "--", SWEEP_CLIENT}), 0);
  EXPECT_EQ(outcomes().size(), 10U);
}

TEST_F(HazardsFound, ATimeLimitEndsARun) {
  mock({"--timeout", "0.2", "--", "sleep", "600"});
  EXPECT_THAT(outcome.output, HasSubstr("the time limit"));
  EXPECT_FALSE(outcome.timed_out);
}

TEST_F(HazardsFound, AreAllInTheManual) {
  const std::string manual = support::read_text_file(ACCORD_DOCS "/mock/findings.md", 1 << 20);
  for (const std::string id : kFindingIds) EXPECT_NE(manual.find("| `" + id + "`"), std::string::npos) << id;
}

}  // namespace
}  // namespace accord::mock::test
