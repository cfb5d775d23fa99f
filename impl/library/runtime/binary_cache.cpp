#include "runtime/binary_cache.hpp"

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "common/error.hpp"

namespace accord::impl {
namespace {

constexpr std::uintmax_t kMaxCacheFile = std::uintmax_t{256} << 20;

/// FNV-1a. It guards against accidents only: the folder is as trusted as the user's other files.
std::string checksum(const std::string& bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return text(std::hex, hash);
}

std::string cache_file(const std::string& folder, const std::string& key) {
  return folder + "/" + checksum(key) + ".bin";
}

/// A file is this line, the key and the binary. Drivers may crash on a damaged binary, hence the checksum.
std::string first_line(const std::string& rest) { return "accord kernel 1 " + checksum(rest); }

}  // namespace

std::string load_binary(const std::string& folder, const std::string& key) {
  const std::string path = cache_file(folder, key);
  std::error_code trouble;
  const std::uintmax_t size = std::filesystem::file_size(path, trouble);
  if (trouble || size > kMaxCacheFile) return "";
  std::string content(size, '\0');
  std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size));
  const size_t line_end = content.find('\n');
  if (line_end == std::string::npos) return "";
  const std::string rest = content.substr(line_end + 1);
  const bool whole = content.compare(0, line_end, first_line(rest)) == 0 && rest.starts_with(key);
  return whole ? rest.substr(key.size()) : "";
}

void store_binary(const std::string& folder, const std::string& key, const std::string& binary) {
  std::error_code trouble;
  std::filesystem::create_directories(folder, trouble);
  const std::string path = cache_file(folder, key);
  std::string temporary = path + ".XXXXXX";
  const int file = mkstemp(temporary.data());
  if (file < 0) return;
  const std::string rest = key + binary;
  const std::string content = first_line(rest) + "\n" + rest;
  const bool written = write(file, content.data(), content.size()) == static_cast<ssize_t>(content.size());
  if (close(file) != 0 || !written || rename(temporary.c_str(), path.c_str()) != 0) unlink(temporary.c_str());
}

}  // namespace accord::impl
