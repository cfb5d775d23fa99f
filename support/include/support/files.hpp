// Input files, report files, and the tools' own files. Failures throw InputError.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace accord::support {

std::string read_file(const std::string& path, std::size_t max_bytes);
// The file as UTF-8 with LF line ends, whatever byte-order mark, UTF-16 or line ends it was saved with.
std::string read_text_file(const std::string& path, std::size_t max_bytes);

// Whether writing to one would replace the other. Neither need exist yet.
bool same_file(const std::string& left, const std::string& right);
// Fails now if write_file would fail later, so that a long run is not lost to a mistyped path.
void require_writable(const std::string& path);
// Replaces the file in one step, so a reader never sees half of it and a failure keeps the old one.
void write_file(const std::string& path, std::string_view content);

// A fresh private folder that disappears with this object, or with this process if it is killed.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string file(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  class Remover;

  std::string path_;
  std::unique_ptr<Remover> remover_;
};

// Found from the running program, so that a prefix can be moved.
std::string this_program();
std::string beside_program(std::string_view name);
std::string in_library_folder(std::string_view name);

}  // namespace accord::support
