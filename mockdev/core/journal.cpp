#include "core/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/console.hpp"
#include "support/error.hpp"

namespace accord::mock {
namespace {

// Keeps the folder and the report small when a loop repeats a mistake.
constexpr int kMaxRepeats = 100;
constexpr std::size_t kMaxDistinctFindings = 10000;
constexpr std::size_t kSharedTallies = 96;

// Null, with errno set, if that fails. The room is taken now, since a full disk would be a SIGBUS later.
void* map_file(const std::string& path, int open_flags, std::size_t size, void* address) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC | open_flags, 0600);
  if (file < 0) return nullptr;
  int error = (open_flags & O_CREAT) != 0 ? posix_fallocate(file, 0, size) : 0;
  if (error == 0) {
    address = mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | (address ? MAP_FIXED : 0), file, 0);
    error = address == MAP_FAILED ? errno : 0;
  }
  if (close(file) != 0 && error == 0) error = errno;
  errno = error;
  return error == 0 ? address : nullptr;
}

}  // namespace

void void_the_run(const std::string& folder) { unlink((folder + "/" + kRosterFile).c_str()); }

Journal::Journal(std::string folder) : folder_(std::move(folder)) {
  if (!folder_.empty()) {
    const std::string path = folder_ + "/" + kRosterFile;
    roster_ = static_cast<Roster*>(map_file(path, 0, sizeof(Roster), nullptr));
    if (roster_ == nullptr)
      throw support::InputError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  }
  map_ledger();
}

void Journal::map_ledger() {
  void* address = nullptr;
  if (roster_ != nullptr) {
    number_ = ++roster_->processes;
    address = map_file(record_file(folder_, number_), O_CREAT | O_EXCL, sizeof(Ledger), ledger_);
    if (address == nullptr) roster_->error = errno;
  }
  if (address == nullptr) {
    number_ = 0;
    address = mmap(ledger_, sizeof(Ledger), PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | (ledger_ ? MAP_FIXED : 0), -1, 0);
    if (address == MAP_FAILED) throw std::bad_alloc();
  }
  ledger_ = static_cast<Ledger*>(address);
  std::strncpy(ledger_->program.data(), program_invocation_short_name, ledger_->program.size() - 1);
  ledger_->process_id = process_id_ = getpid();
  broken_ = {};
  written_.clear();
  tallies_.clear();
  ledger_->first_tally = next_tally_;
}

void Journal::prepare_for_fork() {
  // A child that has made no call passes on what it inherited.
  if (process_id_ != getpid()) return;
  inheritance_ =
      std::make_unique<Inheritance>(Inheritance{ledger_->clock, ledger_->devices, ledger_->faults});
}

void Journal::part_from_parent() {
  if (process_id_ == getpid()) return;
  map_ledger();
  if (!inheritance_) return;
  ledger_->clock = inheritance_->clock;
  ledger_->devices = inheritance_->devices;
  ledger_->faults = inheritance_->faults;
}

// Returns 0 or an errno. The file is opened each time, because programs close descriptors that they do not
// know.
int Journal::save_tail(LogKind kind) const {
  const auto index = static_cast<std::size_t>(kind);
  const std::string path = record_file(folder_, number_, kLogNames.at(index));
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (file < 0) return errno;
  const auto& tail = ledger_->logs.at(index).tail;
  const int error = support::write_all(file, {tail.data(), tail.size()});
  return close(file) == 0 || error != 0 ? error : errno;
}

// After a failure the length still grows, and the file no more, which is how accord-mock sees the loss.
void Journal::append(LogKind kind, std::string_view record) {
  if (number_ == 0) return;
  Log& log = ledger_->logs.at(static_cast<std::size_t>(kind));
  bool& broken = broken_.at(static_cast<std::size_t>(kind));
  const std::uint64_t end = log.length + record.size();
  while (!record.empty() && !broken) {
    const std::size_t at = (end - record.size()) % log.tail.size();
    const std::size_t count = record.copy(log.tail.data() + at, log.tail.size() - at);
    record.remove_prefix(count);
    const int error = at + count == log.tail.size() ? save_tail(kind) : 0;
    if (error != 0) roster_->error = error;
    broken = error != 0;
  }
  log.length.store(end, std::memory_order_release);
}

void Journal::report(Finding finding) {
  if (paused()) return;
  if (reviser_) reviser_(finding);
  // A forked child may touch guarded memory before it has made any call.
  part_from_parent();
  errors_ += finding.level == Level::error ? 1 : 0;
  const std::string identity = finding.identity();
  const bool first_error = finding.level == Level::error && errors_ == 1;
  if (written_.size() >= kMaxDistinctFindings && !written_.contains(identity) && !first_error) {
    ++ledger_->dropped_findings.at(static_cast<std::size_t>(finding.level));
    return;
  }
  int& written = written_[identity];
  if (written == kMaxRepeats) return;
  ++written;
  append(LogKind::findings, encode_finding(finding));
  if (number_ == 0 || broken_.at(static_cast<std::size_t>(LogKind::findings)))
    support::print_error(finding_text(finding));
}

Tally& Journal::tally(const void* kind, const void* place, const std::function<Finding()>& describe) {
  if (const auto known = tallies_.find({kind, place}); known != tallies_.end()) return *known->second;
  // The last few are shared by all further places of a kind.
  const bool shared = next_tally_ + kSharedTallies >= ledger_->tallies.size();
  Tally*& tally = tallies_[{kind, shared ? nullptr : place}];
  if (tally != nullptr) return *tally;
  if (next_tally_ == ledger_->tallies.size()) {
    ++ledger_->dropped_findings.at(static_cast<std::size_t>(Level::warning));
    return *(tally = &spare_tally_);
  }
  Finding finding = describe();
  for (Finding::Step& step : finding.steps) {
    if (shared) step = {step.role, step.what, "", {}};
  }
  append(LogKind::tallies, encode_finding(finding));
  return *(tally = &ledger_->tallies.at(next_tally_++));
}

void Journal::survey(const Finding& record) { append(LogKind::survey, encode_finding(record)); }

void Journal::trace(std::string_view line) { append(LogKind::trace, line); }

}  // namespace accord::mock
