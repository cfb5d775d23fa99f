#include "harness/bytes.hpp"
#include "programs/recording.hpp"
#include "runner/formats.hpp"
#include "runner/waivers.hpp"
#include "support/error.hpp"
#include "tool.hpp"

namespace accord::check {

using Files = Tool;

const std::string kStoredReport = SOURCE_FOLDER "/tests/conformance/stored/report-format-1.json";
const std::string kExampleWaivers = SOURCE_FOLDER "/docs/examples/waivers.toml";

TEST_F(Files, WaiverCoversAFailureUntilItIsStale) {
  const auto waived =
      check({"--backend", backend("mutant_memset_only_zeroes"), "--only", "MEMSET-FILLS-BYTES,VIEW-OF-NULL",
             "--waivers", kExampleWaivers, "--html", folder.file("r.html"), "--junit", folder.file("r.xml")});
  EXPECT_EQ(waived.exit_code, 0) << waived.output;
  EXPECT_EQ(verdict("MEMSET-FILLS-BYTES"), "waived");
  EXPECT_THAT(waived.output, HasSubstr("offload  conformant, with 1 waiver\nacc      conformant\n"));
  EXPECT_THAT(waived.output, HasSubstr("\nCONFORMANT, with 1 waiver ("));
  EXPECT_EQ(report().at("waivers"), 1);
  EXPECT_EQ(report().at("interfaces").at("offload"), "conformant");
  for (const std::string& text : {text_of("r.html"), text_of("r.xml"), report().at("standing").dump(),
                                  run({"compare", folder.file("report.json")}).output}) {
    EXPECT_THAT(text, HasSubstr("conformant, with 1 waiver"));
  }

  const auto stale = check({"--only", "MEMSET-FILLS-BYTES", "--waivers", kExampleWaivers});
  EXPECT_EQ(stale.exit_code, 1);
  EXPECT_THAT(stale.output, HasSubstr("waivers.toml:3: the waiver of MEMSET-FILLS-BYTES is stale"));
}

TEST_F(Files, WaiverCoversOnlyItsInterface) {
  const auto exit_code_with = [&](const std::string& interface) {
    const std::string text =
        "\xEF\xBB\xBF[[Waiver]]\r\nID = 'free-null-device'\r\nReason = 'r'\r\ninterface = '" + interface +
        "'";
    return check({"--backend", backend("mutant_free_null_fails"), "--only", "FREE-NULL-DEVICE", "--waivers",
                  file_with("w.toml", text)})
        .exit_code;
  };
  EXPECT_EQ(exit_code_with("ACC"), 0);
  EXPECT_EQ(exit_code_with("offload"), 1);
  EXPECT_EQ(verdict("FREE-NULL-DEVICE"), "fail");
}

TEST_F(Files, BadWaiversAreRefusedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[[waiver]]\nid = 'VIEW-OF-NULL'", "w.toml:1: waiver: the key \"reason\" is missing"},
      {"[[waiver]]\nid = 'VIEW-OF-NULL'\nreason = ' '", "w.toml:3: reason: a waiver needs a reason"},
      {"[[waiver]]\nid = 'VIEW-OF-NUL'\nreason = 'r'",
       "w.toml:2: id: unknown requirement \"VIEW-OF-NUL\"; did you mean \"VIEW-OF-NULL\""},
      {"[[waiver]]\nid = 'VIEW-OF-NULL'\nreson = 'r'",
       "w.toml:3: unknown key \"reson\"; did you mean \"reason\""},
      {"[[waiver]]\nid = 'VIEW-OF-NULL'\nreason = 'r'\ninterface = 'dbm'",
       "w.toml:4: interface: VIEW-OF-NULL is not a requirement of dbm"},
      {"format = 2", "w.toml:1: format"}};
  for (const auto& [text, message] : cases) {
    const auto outcome = run({"--waivers", file_with("w.toml", text)});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.output, HasSubstr(message));
  }
}

TEST_F(Files, ForeignTextStaysText) {
  const auto outcome = check({"--backend", backend("unruly"), "--only", "FREE-NULL-DEVICE", "--label",
                              "<b>a|b</b>", "--html", folder.file("r.html"), "--junit", folder.file("r.xml")},
                             "markup");
  const auto compared =
      run({"compare", folder.file("report.json"), kStoredReport, "--html", folder.file("c.html")});
  EXPECT_THAT(outcome.output, HasSubstr("\\x1B[2J \\xFF"));
  EXPECT_THAT(outcome.output, HasSubstr("(GPU\\nCONFORMANT \\u202E)\n"));
  EXPECT_THAT(report().dump(), HasSubstr("<script>"));
  EXPECT_THAT(compared.output, HasSubstr("\\<b>a\\|b\\</b>"));
  for (const char* name : {"r.html", "r.xml", "c.html"}) {
    EXPECT_THAT(text_of(name), ::testing::AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<b>a")),
                                                HasSubstr("&#60;b&#62;a")))
        << name;
  }
  const char* count_failures =
      "import sys, xml.etree.ElementTree as x; print(len(x.parse(sys.argv[1]).findall('.//failure')))";
  EXPECT_EQ(support::run({{"python3", "-c", count_failures, folder.file("r.xml")}}).output, "1\n");
}

TEST_F(Files, StoredReportOpensWhole) {
  auto written = nlohmann::ordered_json::parse(as_json(load_report(kStoredReport)));
  for (const char* newer_key : {"waivers", "standing"}) written.erase(newer_key);
  EXPECT_EQ(written, nlohmann::ordered_json::parse(support::read_text_file(kStoredReport, 1 << 20)));
}

TEST_F(Files, CompareShowsWhereBackendsDiffer) {
  check({"--only", "MEMSET-*", "--label", "good"});
  const std::string table = run({"compare", folder.file("report.json"), kStoredReport}).output;
  EXPECT_THAT(table, ::testing::ContainsRegex("MEMSET-FILLS-BYTES +\\| required +\\| pass +\\| fail"));
  EXPECT_THAT(table, Not(HasSubstr("MEMSET-ZERO-CLEARS")));
  // The stored report is older than that interface, and so cannot say that it was not offered.
  EXPECT_THAT(table, ::testing::ContainsRegex("\\| pw [^\n]*\\| not checked +\\|\n"));
  EXPECT_THAT(run({"compare", "--all", folder.file("report.json")}).output, HasSubstr("MEMSET-ZERO-CLEARS"));
}

TEST_F(Files, OtherFilesAreNotReports) {
  std::string many_values = "[";
  while (many_values.size() < 5'000'000) many_values += "0,";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{}", "other.json is not a report of accord-check"},
      {R"({"format": 2})", "it has format 2"},
      {"[", "other.json: not JSON"},
      {std::string(100000, '['), "other.json: it is nested deeper"},
      {many_values + "0]", "other.json: it has more than"}};
  for (const auto& [text, message] : cases) {
    const auto outcome = run({"compare", file_with("other.json", text)});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.output, HasSubstr(message));
  }
}

// A damaged file is either read or refused with a message. Anything else is an exception or a crash here.
TEST_F(Files, ReadersSurviveDamage) {
  constexpr const char* kBuiltInRecording =
      SOURCE_FOLDER "/conformance/suite/recordings/dbm-mixed-blocks.recording";
  const char* rounds = std::getenv("FUZZ_ROUNDS");
  const std::vector<std::pair<std::string, std::function<void(const std::string&)>>> readers = {
      {kExampleWaivers, [](const std::string& path) { const Waivers waivers(path); }},
      {kBuiltInRecording,
       [](const std::string& path) {
         lower(load_recording(path).program_for(Interface::dbm), Interface::dbm, 0);
       }},
      {kStoredReport, [](const std::string& path) { as_markdown(Comparison({load_report(path)}, true)); }}};
  Random random(7);
  for (const auto& [sample, reader] : readers) {
    const std::string clean = support::read_text_file(sample, 1 << 20);
    std::array<int, 2> read_and_refused{};
    for (int round = 0; round < (rounds != nullptr ? std::atoi(rounds) : 1000); ++round) {
      std::string text = clean;
      for (std::size_t edits = 1 + random.below(3); edits > 0; --edits) {
        const std::array<std::string, 6> pieces = {
            "",     std::string(1, static_cast<char>(random.next())),          "[]", "-1e999",
            "null", clean.substr(random.below(clean.size()), random.below(40))};
        text.replace(random.below(text.size()), random.below(6), pieces[random.below(pieces.size())]);
      }
      try {
        reader(file_with("damaged", text));
        ++read_and_refused[0];
      } catch (const support::InputError& error) {
        ++read_and_refused[1];
        ASSERT_THAT(error.what(), HasSubstr("damaged"));
      }
    }
    EXPECT_THAT(read_and_refused, ::testing::Each(::testing::Gt(0)));
  }
}

}  // namespace accord::check
