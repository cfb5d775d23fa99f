#include "config/scenario.hpp"

#include <random>

#include "config/fault_spec.hpp"
#include "damage.hpp"
#include "fixture.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::mock::test {
namespace {

using Scenarios = Tool;

constexpr const char* kCleanScenario = R"(seed = 7
schedule = "random"
faults = ["oom:nth=3,min-size=1MiB"]
[device]
memory = "1 GiB"
fp64 = false
[timing.upload]
latency = "5 us"
bandwidth = "12.5 GB/s"
)";

Settings settings_from(const std::string& text) {
  Settings settings;
  apply_scenario(support::Config::parse(text, "s.toml"), settings);
  return settings;
}

template <class Reader>
std::string refusal_of(Reader reader, const std::string& text) {
  try {
    reader(text);
    return "accepted";
  } catch (const support::InputError& error) {
    return error.what();
  }
}

TEST_F(Scenarios, GiveTheValuesThatTheySay) {
  const Settings settings = settings_from(kCleanScenario);
  EXPECT_EQ(settings.seed, 7U);
  EXPECT_EQ(settings.schedule, Schedule::random);
  EXPECT_EQ(settings.device.memory, 1U << 30);
  EXPECT_FALSE(settings.device.fp64);
  EXPECT_EQ(settings.timing.upload.latency, 5000U);
  EXPECT_EQ(settings.timing.upload.rate, 12.5e9);
  EXPECT_EQ(parse_fault(settings.faults.at(0)).min_size, 1U << 20);
}

TEST_F(Scenarios, ReadAlikeHoweverTheyAreTypedOrSaved) {
  const std::string expected = scenario_text(settings_from(kCleanScenario));
  std::mt19937 random(1);
  const auto any = [&random](const Strings& forms) { return forms[random() % forms.size()]; };
  const auto cased = [&random](std::string word) {
    for (char& c : word) c = random() % 2 == 0 ? c : static_cast<char>(std::toupper(c));
    return word;
  };
  for (int round = 0; round < 200; ++round) {
    const std::string end = any({"\n", "\r\n", "  # note\n", "\n\n"});
    std::string text = any({"", "\xEF\xBB\xBF"});
    const auto line = [&](const char* key, const std::string& value) {
      text.append(any({"", "\t"})).append(cased(key)).append(any({"=", " = "})).append(value).append(end);
    };
    line("seed", any({"7", "'7'", "0x7"}));
    line("schedule", "'" + cased("random") + "'");
    line("faults", any({"'oom:nth=3,min-size=1MiB'", "['oom:nth=3,min-size=1MiB',]"}));
    text += "[" + cased("device") + "]" + end;
    line("memory", any({"'1GiB'", "'1 gib'", "1073741824", "'1024 MiB'", "1_073_741_824"}));
    line("fp64", any({"false", "'False'"}));
    text += "[" + cased("timing.upload") + "]" + end;
    line("latency", any({"'5us'", "'5 \u00B5s'", "'5000 ns'", "'0.005 MS'", "'5\u00A0\u03BCs'"}));
    line("bandwidth", any({"'12.5 GB/s'", "'12500MB/s'", "'12.5 gb/s'"}));
    Settings settings;
    apply_scenario(support::Config::load(scenario(text)), settings);
    ASSERT_EQ(scenario_text(settings), expected) << text;
  }
}

TEST_F(Scenarios, PrintedSettingsReadBackExactly) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 200; ++round) {
    Settings settings;
    settings.seed = random() >> 1;
    settings.device.name = {static_cast<char>(1 + random() % 127), '"', '\\', '\n'};
    settings.device.memory = 1024 + (random() >> (25 + random() % 30));
    settings.timing.copy = {random() >> 20, random() >> 50, 1 + static_cast<double>(random() >> 20) / 7,
                            static_cast<double>(random() % 1000) / 999};
    const Settings back = settings_from(scenario_text(settings));
    const auto fields = [](const Settings& s) {
      const Cost& c = s.timing.copy;
      return std::tuple(s.seed, s.device.name, s.device.memory, c.enqueue, c.latency, c.rate, c.jitter);
    };
    ASSERT_EQ(fields(back), fields(settings));
  }
}

TEST_F(Scenarios, AMistakeGivesTheFileTheLineAndTheCure) {
  const auto refusal = [](const char* text) { return refusal_of(settings_from, text); };
  EXPECT_THAT(refusal("[device]\n\nmemroy = 1"), AllOf(HasSubstr("s.toml:3"), HasSubstr("\"memory\"")));
  EXPECT_THAT(refusal("[timing.uplaod]"), HasSubstr("\"upload\""));
  EXPECT_THAT(refusal("timing.wake = 5"), HasSubstr("unit"));
  EXPECT_THAT(refusal("timing.wake = '25 h'"), HasSubstr("24 h"));
  EXPECT_THAT(refusal("timing.copy.bandwidth = 0"), HasSubstr("at least"));
  EXPECT_THAT(refusal("device.count = 17"), HasSubstr("0 to 16"));
  EXPECT_THAT(refusal("device.memory = '2 TiB'"), HasSubstr("1 TiB"));
  EXPECT_THAT(refusal("device.version = 2.0"), HasSubstr("1.2 or 3.0"));
  EXPECT_THAT(refusal("device.alignment = 200"), HasSubstr("power of two"));
  EXPECT_THAT(refusal("faults = [\n'oom',\n'stal']"), AllOf(HasSubstr("s.toml:3"), HasSubstr("\"stall\"")));
}

TEST_F(Scenarios, AFaultThatMakesNoSenseIsRefused) {
  const auto refusal = [](const std::string& text) { return refusal_of(parse_fault, text); };
  EXPECT_THAT(refusal(" OOM : NTH = 2 , Min_Size = 1 kib, "), "accepted");
  EXPECT_THAT(refusal("clCreateBufer"), HasSubstr("\"clCreateBuffer\""));
  EXPECT_THAT(refusal("clSVMFree"), HasSubstr("no failure"));
  EXPECT_THAT(refusal("clFlush:code=CL_MAP_FAILURE"), HasSubstr("CL_OUT_OF_RESOURCES"));
  EXPECT_THAT(refusal("clFlush:min-size=1"), HasSubstr("no size"));
  EXPECT_THAT(refusal("oom:nth=0"), HasSubstr("from 1"));
  EXPECT_THAT(refusal("oom:nth"), HasSubstr("needs a value"));
  EXPECT_THAT(refusal("oom:nth=1,nth=2"), HasSubstr("twice"));
  EXPECT_THAT(refusal("oom:probability=nan"), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refusal("oom:times=2,persist"), HasSubstr("exclude"));
  EXPECT_THAT(refusal("oom:delay=1s"), HasSubstr("unknown key"));
  EXPECT_THAT(refusal("oom:min-size=2,max-size=1"), HasSubstr("above"));
  EXPECT_THAT(refusal("bit-flip:on=kernel"), HasSubstr("upload"));
  EXPECT_THAT(refusal(std::string(300, 'a')), HasSubstr("255"));
}

TEST_F(Scenarios, DamagedTextIsReadOrRefusedWithItsPlace) {
  std::mt19937 random(3);
  using testing::AnyOf;
  using testing::StartsWith;
  for (int round = 0; round < 3000; ++round) {
    const std::string text = damaged(kCleanScenario, random);
    ASSERT_THAT(refusal_of(settings_from, text), AnyOf("accepted", StartsWith("s.toml:"))) << text;
    const std::string fault =
        damaged("stall:nth=3,probability=0.5,on=upload,delay=5ms,min-size=1KiB", random);
    ASSERT_THAT(refusal_of(parse_fault, fault), AnyOf("accepted", StartsWith("fault \""))) << fault;
  }
}

TEST_F(Scenarios, TheManualListsEveryKey) {
  const std::string manual = support::read_text_file(ACCORD_DOCS "/mock/scenarios.md", 1 << 20);
  for (const std::string& line : support::split(scenario_text({}), '\n')) {
    const size_t equals = line.find(" = ");
    if (equals == std::string::npos) continue;
    EXPECT_NE(manual.find("`" + line.substr(0, equals) + "`"), std::string::npos) << line;
  }
}

}  // namespace
}  // namespace accord::mock::test
