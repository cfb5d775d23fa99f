#include "core/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <memory>
#include <utility>

namespace accord::mock {
namespace {

// Keeps the folder and the report small when a loop repeats a mistake.
constexpr int kMostRepeats = 100;
constexpr std::size_t kMostDistinctFindings = 10000;

void complain_about(const std::string& path) {
  fmt::print(stderr, "accord-mock: cannot write {}: {}\n", path, std::strerror(errno));
}

}  // namespace

Journal::Journal(std::string folder) : folder_(std::move(folder)) { map_ledger(); }

void Journal::map_ledger() {
  int file = -1;
  if (!folder_.empty()) {
    // Names sort by time of start. The process number alone would not do, since exec keeps it.
    const auto started = std::chrono::steady_clock::now().time_since_epoch().count();
    stem_ = fmt::format("{}/{:020}-{}", folder_, started, getpid());
    file = open((stem_ + ".ledger").c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 || (errno = posix_fallocate(file, 0, sizeof(Ledger))) != 0) {
      complain_about(stem_ + ".ledger");
      if (file >= 0) close(file);
      file = -1;
      stem_.clear();
    }
  }
  const int flags = (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED) | (ledger_ ? MAP_FIXED : 0);
  void* address = mmap(ledger_, sizeof(Ledger), PROT_READ | PROT_WRITE, flags, file, 0);
  if (file >= 0) close(file);
  if (address == MAP_FAILED) throw std::bad_alloc();
  ledger_ = static_cast<Ledger*>(address);
  std::strncpy(ledger_->program.data(), program_invocation_short_name, ledger_->program.size() - 1);
}

void Journal::part_from_parent() {
  const auto inherited = std::make_unique<Ledger>(*ledger_);
  map_ledger();
  ledger_->clock = inherited->clock;
  ledger_->devices = inherited->devices;
  ledger_->faults = inherited->faults;
}

// The file is opened each time, because programs close descriptors that they do not know.
void Journal::append(const char* suffix, std::string_view text) const {
  const std::string path = stem_ + suffix;
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (file < 0 || write(file, text.data(), text.size()) != static_cast<ssize_t>(text.size())) {
    complain_about(path);
  }
  if (file >= 0) close(file);
}

void Journal::report(const Finding& finding) {
  if (paused()) return;
  errors_ += finding.level == Level::error ? 1 : 0;
  const std::string identity = finding.identity();
  // The first error is always written, since the exit status depends on it.
  const bool first_error = finding.level == Level::error && errors_ == 1;
  if (written_.size() >= kMostDistinctFindings && !written_.contains(identity) && !first_error) return;
  int& written = written_[identity];
  if (written == kMostRepeats) return;
  ++written;
  if (stem_.empty()) {
    fmt::print(stderr, "{}", finding_text(finding));
  } else {
    append(".findings", encode_finding(finding));
  }
}

void Journal::survey(const Finding& record) const {
  if (!stem_.empty()) append(".survey", encode_finding(record));
}

void Journal::trace(std::string_view line) {
  Ledger& l = *ledger_;
  if (stem_.empty() || line.size() > l.trace.size()) return;
  if (l.trace_buffered + line.size() > l.trace.size()) {
    append(".trace", {l.trace.data(), l.trace_buffered});
    l.trace_saved += std::exchange(l.trace_buffered, 0);
  }
  std::memcpy(l.trace.data() + l.trace_buffered, line.data(), line.size());
  l.trace_buffered += line.size();
}

}  // namespace accord::mock
