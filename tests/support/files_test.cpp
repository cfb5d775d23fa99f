#include "support/files.hpp"

#include <unistd.h>

#include "refusal.hpp"

namespace accord::support {

TEST(Files, ReadAlikeHoweverSaved) {
  using namespace std::string_literals;
  const TemporaryFolder folder;
  for (const std::string& bytes : {"a\nb"s,
                                   "\xEF\xBB\xBF"
                                   "a\r\nb"s,
                                   "a\rb"s,
                                   "\xFF\xFE"
                                   "a\0\n\0b\0"s}) {
    write_file(folder.file("f"), bytes);
    EXPECT_EQ(read_text_file(folder.file("f"), 100), "a\nb");
  }
}

TEST(Files, NameWhatIsWrong) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { read_text_file(folder.file("none"), 9); }, Refuses("No such file"));
  EXPECT_THAT([&] { read_text_file(folder.path(), 9); }, Refuses("Is a directory"));
  EXPECT_THAT([&] { read_text_file("/dev/zero", 1024); }, Refuses("limit of 1 KiB"));
  EXPECT_THAT([&] { require_writable(folder.file("none/report")); }, Refuses("No such file"));
  EXPECT_THAT([&] { require_writable(folder.path()); }, Refuses("Is a directory"));
  EXPECT_THAT([&] { write_file("/dev/full", "text"); }, Refuses("No space"));
}

TEST(Files, WriteThroughALink) {
  const TemporaryFolder folder;
  ASSERT_EQ(symlink("report", folder.file("link").c_str()), 0);
  write_file(folder.file("link"), "old");
  write_file(folder.file("link"), "new");
  EXPECT_EQ(read_text_file(folder.file("report"), 9), "new");
}

}  // namespace accord::support
