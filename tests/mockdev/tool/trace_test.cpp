#include <map>
#include <set>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

class Trace : public Tool {
 protected:
  std::string trace_of(Strings options) {
    options.insert(options.end(), {"--trace", folder.file("trace.json")});
    EXPECT_EQ(client("good", options), 0) << outcome.output;
    return text_of("trace.json");
  }

  std::string races_under(const char* schedule, int seed) {
    EXPECT_EQ(client("races", {"--quiet", "--schedule", schedule, "--seed", std::to_string(seed)}), 0);
    return outcome.output;
  }
};

TEST_F(Trace, IsByteIdenticalForOneSeedAndDiffersForAnother) {
  for (const char* schedule : {"lazy", "eager", "random"}) {
    const std::string first = trace_of({"--schedule", schedule, "--seed", "7"});
    EXPECT_TRUE(first == trace_of({"--schedule", schedule, "--seed", "7"})) << schedule;
    EXPECT_FALSE(first == trace_of({"--schedule", schedule, "--seed", "8"})) << schedule;
  }
}

TEST_F(Trace, HasEveryCommandAndArrowsThatJoinSlicesForwards) {
  const Json events = Json::parse(trace_of({}))["traceEvents"];
  const auto nanoseconds = [](const Json& time) { return std::llround(time.get<double>() * 1000); };
  std::map<int, std::map<long long, long long>> slices;
  int commands = 0;
  for (const Json& event : events) {
    if (event["ph"] != "X") continue;
    commands += event["cat"] == "command" ? 1 : 0;
    slices[event["tid"]][nanoseconds(event["ts"])] = nanoseconds(event["ts"]) + nanoseconds(event["dur"]);
  }
  EXPECT_EQ(commands, report()["devices"][0]["commands"]);
  for (const auto& [track, spans] : slices) {
    long long free_from = 0;
    for (const auto& [start, end] : spans)
      ASSERT_LE(std::exchange(free_from, end), start) << "track " << track;
  }
  std::map<int, std::vector<long long>> arrows;
  for (const Json& event : events) {
    if (event["ph"] != "s" && event["ph"] != "f") continue;
    const auto& spans = slices[event["tid"]];
    const auto after = spans.upper_bound(nanoseconds(event["ts"]));
    ASSERT_TRUE(after != spans.begin() && std::prev(after)->second > nanoseconds(event["ts"])) << event;
    arrows[event.at("id")].push_back(nanoseconds(event["ts"]));
  }
  EXPECT_GT(arrows.size(), 1000U);
  for (const auto& [id, ends] : arrows) ASSERT_TRUE(ends.size() == 2 && ends[0] <= ends[1]) << "arrow " << id;
}

TEST_F(Trace, GivesEachProcessArrowsOfItsOwn) {
  ASSERT_EQ(mock({"--trace", folder.file("trace.json"), "--", "sh", "-c", "$0 good; $0 good", MOCK_CLIENT}),
            0);
  std::map<int, std::multiset<int>> processes;
  const Json trace = Json::parse(text_of("trace.json"));
  for (const Json& event : trace["traceEvents"]) {
    if (event.contains("id")) processes[event["id"]].insert(event["pid"].get<int>());
  }
  EXPECT_GT(processes.size(), 2000U);
  for (const auto& [id, ends] : processes)
    ASSERT_TRUE(ends.size() == 2 && ends.count(*ends.begin()) == 2) << id;
}

TEST_F(Trace, SchedulesDecideARaceAndASeedRepeatsIt) {
  EXPECT_EQ(races_under("lazy", 1), std::string(16, '0'));
  EXPECT_EQ(races_under("eager", 1), std::string(16, '1'));
  std::set<std::string> outcomes;
  for (int seed = 1; seed <= 6; ++seed) outcomes.insert(races_under("random", seed));
  EXPECT_GE(outcomes.size(), 5U);
  EXPECT_TRUE(outcomes.contains(races_under("random", 3)));
}

}  // namespace
}  // namespace accord::mock::test
