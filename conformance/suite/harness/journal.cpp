#include "harness/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <mutex>
#include <system_error>
#include <thread>

#include "harness/journal_files.hpp"
#include "support/console.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

std::string journal_path;
std::mutex journal_mutex;
WorkerState* worker_state = nullptr;

// With --in-process, each job's file takes the place of the last one's, to which threads may still refer.
WorkerState* map_worker_state(const std::string& path, WorkerState* previous) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  int error = file < 0 ? errno : posix_fallocate(file, 0, sizeof(WorkerState));
  void* shared = MAP_FAILED;
  if (error == 0) {
    shared = mmap(previous, sizeof(WorkerState), PROT_READ | PROT_WRITE,
                  MAP_SHARED | (previous != nullptr ? MAP_FIXED : 0), file, 0);
    if (shared == MAP_FAILED) error = errno;
  }
  if (file >= 0 && close(file) != 0) error = errno;
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot write " + path);
  return static_cast<WorkerState*>(shared);
}

}  // namespace

std::string CallInFlight::function() const {
  return support::printable(std::string_view(name.data(), strnlen(name.data(), name.size())));
}

std::string CallInFlight::text() const {
  std::vector<std::string> arguments;
  for (int i = 0; i < std::min<int>(count, kMaxArguments); ++i) {
    if (kinds[i] == address) {
      arguments.push_back(values[i] == 0 ? "NULL" : fmt::format("{:#x}", values[i]));
    } else {
      arguments.push_back(kinds[i] == size ? std::to_string(values[i])
                                           : std::to_string(static_cast<std::int64_t>(values[i])));
    }
  }
  return fmt::format("{}({})", function(), support::join(arguments, ", "));
}

void open_journal(const std::string& folder) {
  journal_path = folder + kEntriesFile;
  worker_state = map_worker_state(folder + kWorkerStateFile, worker_state);
}

bool journal_is_open() { return worker_state != nullptr; }

void journal(Entry entry, const std::string& text) {
  const std::string record =
      static_cast<char>('a' + static_cast<int>(entry)) + support::printable(text) + '\0';
  const std::lock_guard lock(journal_mutex);
  ++worker_state->entries;
  if (entry == Entry::stop_needs_message) {
    std::fflush(nullptr);
    // Without the mark, earlier output would pass for the message.
    if (support::write_all(STDERR_FILENO, kStopMark) != 0) return;
  }
  // Opened for each entry, because a backend may close descriptors that it does not own.
  std::ofstream(journal_path, std::ios::app) << record;
}

void report_progress(const std::string& text) {
  const std::lock_guard lock(journal_mutex);
  std::strncpy(worker_state->progress.data(), text.c_str(), worker_state->progress.size() - 1);
}

CallInFlight& this_threads_call() {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t slot = threads++;
  thread_local CallInFlight unlisted{};
  return slot < worker_state->calls.size() ? worker_state->calls[slot] : unlisted;
}

void watch_for_hangs(const std::vector<std::string>& functions, double seconds) {
  std::thread([functions, seconds] {
    for (auto before = std::make_unique<WorkerState>();; before->calls = worker_state->calls) {
      std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
      for (std::size_t i = 0; i < before->calls.size(); ++i) {
        const CallInFlight call = worker_state->calls[i];
        if (!call.active || !before->calls[i].active || call.number != before->calls[i].number) continue;
        if (std::count(functions.begin(), functions.end(), call.function()) == 0) continue;
        journal(Entry::hung, fmt::format("{:.3g}", seconds));
        _exit(1);
      }
    }
  }).detach();
}

}  // namespace accord::check
