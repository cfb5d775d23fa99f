#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::support {
namespace {

namespace fs = std::filesystem;

InputError file_error(const char* action, const std::string& path, int code) {
  return InputError(fmt::format("cannot {} {}: {}", action, printable(path), std::strerror(code)));
}

std::string from_utf16(std::string bytes, const std::string& path) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter != reinterpret_cast<iconv_t>(-1)) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) throw InputError(printable(path) + ": broken UTF-16; save the file as UTF-8");
  text.resize(text.size() - out_left);
  return text;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") result += text[i] == '\r' ? '\n' : text[i];
  }
  return result;
}

// A pipe or a device, such as /dev/stdout, cannot be replaced by a rename.
bool is_stream(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

// The file that a write should replace: a link keeps pointing at its report.
std::string behind_links(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::canonical(path, error);
  return error ? path : target.string();
}

std::string temporary_name(const std::string& path) { return fmt::format("{}.{}.tmp", path, getpid()); }

// Returns 0, or the errno of the failure.
int write_whole(const std::string& path, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) return errno;
  const bool written = content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1;
  const int code = written ? 0 : errno;
  return std::fclose(file) == 0 ? code : errno;
}

}  // namespace

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  if (!file) throw file_error("read", path, errno);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > max_bytes) {
      throw InputError(
          fmt::format("{} is larger than the limit of {}", printable(path), format_bytes(max_bytes)));
    }
  }
  if (std::ferror(file.get()) != 0) throw file_error("read", path, errno);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = from_utf16(bytes, path);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return with_plain_line_ends(bytes);
}

void require_writable(const std::string& path) {
  if (is_stream(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw file_error("write", path, EISDIR);
  const std::string probe = temporary_name(behind_links(path));
  if (const int code = write_whole(probe, "")) throw file_error("write", path, code);
  std::remove(probe.c_str());
}

void write_file(const std::string& path, std::string_view content) {
  if (is_stream(path)) {
    if (const int code = write_whole(path, content)) throw file_error("write", path, code);
    return;
  }
  const std::string target = behind_links(path);
  const std::string temporary = temporary_name(target);
  int code = write_whole(temporary, content);
  if (code == 0 && std::rename(temporary.c_str(), target.c_str()) != 0) code = errno;
  if (code != 0) {
    std::remove(temporary.c_str());
    throw file_error("write", path, code);
  }
}

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  path_ = fs::absolute(parent != nullptr && *parent != '\0' ? parent : "/tmp") / "accord-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr) throw file_error("create the temporary folder", path_, errno);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string this_program() {
  // Read once: the link changes if the file is replaced while it runs.
  static const std::string path = fs::read_symlink("/proc/self/exe");
  return path;
}

std::string beside_program(std::string_view name) { return fs::path(this_program()).parent_path() / name; }

std::string in_library_folder(std::string_view name) {
  return (fs::path(beside_program(ACCORD_BIN_TO_LIB)) / name).lexically_normal();
}

}  // namespace accord::support
