#include "support/json.hpp"

#include <filesystem>

#include "refusal.hpp"
#include "support/files.hpp"

namespace accord::support {

TEST(JsonFile, IsRefusedPastEachLimit) {
  const TemporaryFolder folder;
  const auto read = [&](const std::string& text) {
    write_file(folder.file("f.json"), text);
    return read_json_text(folder.file("f.json"), {.depth = 2, .values = 5, .keys = 2});
  };
  EXPECT_EQ(read("\xEF\xBB\xBF{\"a\":[1,2],\r\n\"b\":\"[[[\"}"), "{\"a\":[1,2],\n\"b\":\"[[[\"}");
  EXPECT_THAT([&] { read("[[[]]]"); }, Refuses("f.json: it is nested deeper than 2"));
  EXPECT_THAT([&] { read("[0,0,0,0,0]"); }, Refuses("more than 5 values"));
  EXPECT_THAT([&] { read(R"({"a":0,"b":0,"c":0})"); }, Refuses("more than 2 keys"));
  EXPECT_THAT([&] { read("[0,\n"); }, Refuses("not JSON: parse error at line 2"));
  EXPECT_THAT([&] { read("\"" + std::string(5 << 20, ',')); }, Refuses("longer than 4 MiB"));
  // Sparse, and far more than could be read.
  std::filesystem::resize_file(folder.file("f.json"), 1ULL << 40);
  EXPECT_THAT([&] { read_json_text(folder.file("f.json"), {.bytes = 1ULL << 39}); },
              Refuses("limit of 512 GiB"));
}

}  // namespace accord::support
