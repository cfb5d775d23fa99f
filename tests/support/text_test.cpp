#include "support/text.hpp"

#include "refusal.hpp"
#include "support/junit.hpp"
#include "support/process.hpp"
#include "support/units.hpp"

namespace accord::support {

TEST(Text, NamesTheNearestWord) {
  EXPECT_EQ(choose_word("profile", " Two_GPUs", {"h100", "two-gpus"}), 1);
  EXPECT_THAT([] { choose_word("profile", "h10", {"minimal", "h100"}); }, Refuses("did you mean \"h100\""));
}

TEST(Text, KeepsValidTextAndSpellsOutTheRest) {
  EXPECT_EQ(printable("5 µs\n\t€😀"), "5 µs\n\t€😀");
  EXPECT_EQ(printable("\x1B[2J\xFF\xC0\x80\xED\xA0\x80\xE2\x82"),
            "\\x1B[2J\\xFF\\xC0\\x80\\xED\\xA0\\x80\\xE2\\x82");
  EXPECT_EQ(markup_escaped("<a b='&'>"), "&#60;a b=&#39;&#38;&#39;&#62;");
}

TEST(Text, ANameStaysOnItsLineAndInItsOrder) {
  const std::string override_direction = {'\xE2', '\x80', '\xAE'};
  EXPECT_EQ(one_line("GPU\nPASS\t\r" + override_direction + "é\u200B\u0085\u2028"),
            "GPU\\nPASS\\t\\x0D\\u202Eé\\u200B\\u0085\\u2028");
  EXPECT_EQ(printable("a\n\u200F"), "a\n\\u200F");
}

TEST(Text, ShellReadsBackTheSameWords) {
  const std::string line = shell_command({"printf", "[%s]", "it's", "$HOME; *", ""});
  EXPECT_EQ(run({{"sh", "-c", line}}).output, "[it's][$HOME; *][]");
}

TEST(Units, ReadAsPeopleWriteThem) {
  for (const char* text : {"5us", "5 µs", "5μs", " 5 US ", "0.005ms", "5\u00A0us"}) {
    EXPECT_EQ(parse_nanoseconds(text), 5000) << text;
  }
  EXPECT_EQ(parse_bytes("1gib"), 1U << 30);
  EXPECT_EQ(parse_bytes("4096"), 4096);
  EXPECT_EQ(parse_bytes_per_second("12.5 GB / s"), 12.5e9);
  EXPECT_EQ(format_bytes(8 << 20), "8 MiB");
  EXPECT_EQ(format_nanoseconds(1500), "1.5 us");
}

TEST(Units, RefuseWhatIsUnclear) {
  EXPECT_THAT([] { parse_nanoseconds("5"); }, Refuses("unit is missing"));
  EXPECT_THAT([] { parse_bytes("1,5 GB"); }, Refuses("decimal point"));
  EXPECT_THAT([] { parse_bytes("-1"); }, Refuses("0 or more"));
  EXPECT_THAT([] { parse_bytes("1e30 GB"); }, Refuses("too large"));
  EXPECT_THAT([] { parse_bytes("1 GiBs"); }, Refuses("did you mean \"GiB\""));
}

TEST(Junit, CountsAndEscapes) {
  const std::string xml = junit_xml("s", {{"g", "a", JunitCase::Outcome::failed, "<", "]]>", 0},
                                          {"g", "b", JunitCase::Outcome::passed, "", "", 0}});
  EXPECT_THAT(xml, testing::HasSubstr("tests=\"2\" failures=\"1\" errors=\"0\""));
  EXPECT_THAT(xml, testing::HasSubstr("<failure message=\"&#60;\">]]&#62;</failure>"));
}

}  // namespace accord::support
