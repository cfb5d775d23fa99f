#include "support/config.hpp"

#include "refusal.hpp"

namespace accord::support {

TEST(Config, ReadsNamesInAnyCase) {
  const Config file =
      Config::parse("[Copy]\nStart-Up = '5 µs'\nSIZE = 4096\nkind = 'LAZY'\non = 'True'", "f");
  const Config copy = file.at("copy");
  copy.allow_keys({"start_up", "size", "kind", "on"});
  EXPECT_EQ(copy.at("start_up").nanoseconds(), 5000);
  EXPECT_EQ(copy.at("size").bytes(), 4096);
  EXPECT_EQ(copy.at("size").integer(0, 5000), 4096);
  EXPECT_EQ(copy.at("kind").choice("schedule", {"eager", "lazy"}), 1);
  EXPECT_TRUE(copy.at("on").boolean());
  EXPECT_EQ(copy.items().size(), 1);
  EXPECT_FALSE(copy.find("other"));
}

TEST(Config, ErrorsGiveFileAndLine) {
  const Config file = Config::parse("\nsede = 7\nsize = '1 GiBs'", "f.toml");
  EXPECT_THAT(
      [&] {
        file.allow_keys({"seed", "size"});
      },
      Refuses("f.toml:2: unknown key \"sede\"; did you mean \"seed\""));
  EXPECT_THAT([&] { file.at("size").bytes(); }, Refuses("f.toml:3: size: unknown unit"));
  EXPECT_THAT([&] { file.at("sede").number(0, 1); }, Refuses("from 0 to 1, not \"7\""));
  EXPECT_THAT([&] { file.at("sede").text(); }, Refuses("expected text"));
  EXPECT_THAT([&] { file.at("name"); }, Refuses("\"name\" is missing"));
  EXPECT_THAT([] { Config::parse("\n\na = ", "f.toml"); }, Refuses("f.toml:3:"));
  EXPECT_THAT([] { Config::parse("a = 1\nA = 2", "f.toml"); }, Refuses("two ways"));
}

TEST(Config, RefusesDeepFiles) {
  for (const int depth : {40, 100000}) {
    std::string key;
    for (int i = 0; i < depth; ++i) key += "a.";
    EXPECT_THAT([&] { Config::parse(key + "b = 1", "f"); }, Refuses("deeper than the limit of 32"));
  }
  EXPECT_THAT([] { Config::parse("a = " + std::string(100000, '['), "f"); }, Refuses("f:1:"));
}

}  // namespace accord::support
