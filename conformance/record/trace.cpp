#include "trace.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string>

namespace accord::record {

void write_call(const char* interface, const char* operation, const Numbers& numbers) {
  std::string call = operation;
  for (const std::uint64_t number : numbers) call += " " + std::to_string(number);

  static std::mutex mutex;
  static std::FILE* file = nullptr;
  static pid_t owner = 0;
  static int threads = 0;
  // A program that polls repeats the same few queries, which say nothing new until it makes another call.
  static auto& queried = *new std::set<std::uint64_t>;
  const std::lock_guard lock(mutex);
  thread_local const int thread = threads++;
  if (!call.starts_with("query")) {
    queried.clear();
  } else if (!queried.insert(numbers[0]).second) {
    return;
  }
  if (owner != getpid()) {
    owner = getpid();
    const char* folder = std::getenv(kFolderVariable);
    const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    const std::string name = "/" + std::to_string(now) + "." + std::to_string(owner);
    file = folder != nullptr ? std::fopen((folder + name).c_str(), "we") : nullptr;
  }
  if (file == nullptr || std::fprintf(file, "%s %d %s\n", interface, thread, call.c_str()) < 0 ||
      std::fflush(file) != 0) {
    std::perror("accord-record: cannot write the recording");
    // A folder that is gone takes no room, and tells accord-record that calls are lost.
    if (const char* folder = std::getenv(kFolderVariable))
      std::rename(folder, (std::string(folder) + ".lost").c_str());
    std::abort();
  }
}

}  // namespace accord::record
