#include "support/options.hpp"

#include <filesystem>

#include "refusal.hpp"
#include "support/files.hpp"

namespace accord::support {

TEST(Options, NumbersAreDecimalAndFinite) {
  EXPECT_EQ(parse_integer("--n", "010", 0, 99), 10);
  EXPECT_EQ(parse_integer("--n", " +7 ", 0, 99), 7);
  for (const char* text : {"0x10", "-1", "1e1", "100", "", "18446744073709551616", "1.0"})
    EXPECT_THAT([&] { parse_integer("--n", text, 0, 99); }, Refuses("--n takes a whole number from 0 to 99"));
  EXPECT_EQ(parse_number("--x", "010.5", 0, 99), 10.5);
  for (const char* text : {"nan", "inf", "0x1p2", "1,5"})
    EXPECT_THAT([&] { parse_number("--x", text, 0, 99); }, Refuses("--x takes a number"));
  EXPECT_EQ(parse_seconds("--t", "010"), 10);
  EXPECT_EQ(parse_seconds("--t", "1e1"), 10);
  EXPECT_EQ(parse_seconds("--t", "500 ms"), 0.5);
  for (const char* text : {"nan", "inf", "-1", "nans", "1e400", "soon"})
    EXPECT_THAT([&] { parse_seconds("--t", text); }, Refuses("--t"));
}

TEST(Options, AnEmptyValueIsRefused) {
  const auto check = [](std::vector<const char*> words) {
    refuse_empty_values({const_cast<char**>(words.data()), words.size()});
  };
  EXPECT_THAT([&] { check({"--json", ""}); }, Refuses("--json was given an empty value"));
  EXPECT_THAT([&] { check({"--json=", "--quiet"}); }, Refuses("--json was given an empty value"));
  EXPECT_NO_THROW(check({"--json=a=", "--fault", "oom:nth="}));
}

TEST(Options, OneFileCannotHoldTwoReports) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  fs::create_symlink("new", folder.file("link"));
  fs::create_directory_symlink(".", folder.file("here"));
  write_file(folder.file("old"), "");
  fs::create_hard_link(folder.file("old"), folder.file("twin"));
  const auto check = [&](const char* a, const char* b) {
    require_report_files({{"--a", folder.file(a)}, {"--none", ""}, {"--b", folder.file(b)}});
  };
  for (const char* other : {"new", "./new", "link", "here/new"})
    EXPECT_THAT([&] { check("new", other); }, Refuses("--a and --b name the same file")) << other;
  EXPECT_THAT([&] { check("old", "twin"); }, Refuses("the same file"));
  EXPECT_NO_THROW(check("old", "new"));
  EXPECT_NO_THROW(require_report_files({{"--a", "/dev/null"}, {"--b", "/dev/null"}}));
  const auto over_input = [&] {
    require_report_files({{"--a", folder.file("old")}}, {{"--in", folder.file("old")}});
  };
  EXPECT_THAT(over_input, Refuses("--in and --a"));
}

}  // namespace accord::support
