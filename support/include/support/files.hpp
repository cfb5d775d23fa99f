// Input files, report files, and the tools' own files. Failures throw InputError.
#pragma once

#include <string>
#include <string_view>

namespace accord::support {

// The file as UTF-8 with LF line ends, whatever byte-order mark, UTF-16 or line ends it was saved with.
std::string read_text_file(const std::string& path, std::size_t max_bytes);

// Fails now if write_file would fail later, so that a long run is not lost to a mistyped path.
void require_writable(const std::string& path);
// Replaces the file in one step, so a reader never sees half of it and a failure keeps the old one.
void write_file(const std::string& path, std::string_view content);

// A fresh private folder that disappears with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string file(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  std::string path_;
};

// Found from the running program, so that a prefix can be moved.
std::string this_program();
std::string beside_program(std::string_view name);
std::string in_library_folder(std::string_view name);

}  // namespace accord::support
