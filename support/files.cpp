#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/console.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::support {
namespace {

namespace fs = std::filesystem;

InputError file_error(const char* action, const std::string& path, int code) {
  return InputError(fmt::format("cannot {} {}: {}", action, one_line(path), std::strerror(code)));
}

// The byte-order mark stays.
std::string from_utf16(const std::string& bytes, const std::string& path) {
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2)
    units += static_cast<char16_t>(byte(i + high) << 8 | byte(i + 1 - high));
  const std::string broken = one_line(path) + ": broken UTF-16; save the file as UTF-8";
  if (bytes.size() % 2 != 0) throw InputError(broken);
  try {
    std::string text;
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return text;
  } catch (const utf8::exception&) {
    throw InputError(broken);
  }
}

void make_line_ends_plain(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

// The standard stream that is open on this file, or -1. A rename would lose what else was written to it.
int stream_open_on(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return -1;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status {};
    if (fstat(stream, &status) == 0 && status.st_dev == file.st_dev && status.st_ino == file.st_ino)
      return stream;
  }
  return -1;
}

// A pipe or a device, such as /dev/stdout, cannot be replaced by a rename.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

// The file that a write should replace: a link keeps pointing at its report, even one that is yet to come.
std::string behind_links(const std::string& path) {
  constexpr int kMaxLinks = 40;  // as in Linux
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; fs::is_symlink(target, error); ++links) {
    if (links == kMaxLinks) throw file_error("write", path, ELOOP);
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  const fs::path folder = fs::canonical(target.parent_path(), error);
  return error ? target : folder / target.filename();
}

// Not made from the file's own name, which may already be as long as a name can be.
std::string temporary_beside(const std::string& path) {
  return fs::path(path).replace_filename(fmt::format(".accord-{}.tmp", gettid()));
}

// Returns 0, or the errno of the failure.
int write_whole(const std::string& path, std::string_view content) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  const int code = write_all(file, content);
  return close(file) == 0 || code != 0 ? code : errno;
}

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  if (!file) throw file_error("read", path, errno);
  const auto require_within_limit = [&](std::size_t size) {
    if (size <= max_bytes) return;
    throw InputError(
        fmt::format("{} is larger than the limit of {}", one_line(path), format_bytes(max_bytes)));
  };
  std::string bytes;
  struct stat status {};
  if (fstat(fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    require_within_limit(status.st_size);
    bytes.reserve(status.st_size);
  }
  std::array<char, 1 << 16> piece;
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
    require_within_limit(bytes.size() + count);
    bytes.append(piece.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw file_error("read", path, errno);
  return bytes;
}

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
  std::string text = read_file(path, max_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(text, path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  make_line_ends_plain(text);
  return text;
}

bool same_file(const std::string& left, const std::string& right) {
  if (is_stream(left) || is_stream(right)) return false;
  std::error_code ignored;
  return fs::equivalent(left, right, ignored) || behind_links(left) == behind_links(right);
}

void require_writable(const std::string& path) {
  if (is_stream(path) || stream_open_on(path) >= 0) return;
  std::error_code error;
  if (fs::is_directory(path, error)) throw file_error("write", path, EISDIR);
  if (error.value() == ENAMETOOLONG) throw file_error("write", path, ENAMETOOLONG);
  const std::string probe = temporary_beside(behind_links(path));
  const int code = write_whole(probe, "");
  std::remove(probe.c_str());
  if (code != 0) throw file_error("write", path, code);
}

void write_file(const std::string& path, std::string_view content) {
  int code = 0;
  if (is_stream(path)) {
    code = write_whole(path, content);
  } else if (const int stream = stream_open_on(path); stream >= 0) {
    code = write_all(stream, content);
  } else {
    const std::string target = behind_links(path);
    const std::string temporary = temporary_beside(target);
    code = write_whole(temporary, content);
    if (code == 0 && std::rename(temporary.c_str(), target.c_str()) != 0) code = errno;
    if (code != 0) std::remove(temporary.c_str());
  }
  if (code != 0) throw file_error("write", path, code);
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
