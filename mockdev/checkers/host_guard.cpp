#include "checkers/host_guard.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "checkers/trap.hpp"

namespace accord::mock {
namespace {

// Each is a mapping of its own, and each is looked at for every command.
constexpr std::size_t kMostGuardedRanges = 1024;

}  // namespace

HostGuard::HostGuard(Journal& journal, const Order& order, Locker locked)
    : journal_(journal), order_(order), locked_(locked) {
  instance_ = this;
}

void HostGuard::protect(const OperationPtr& operation, const Access& target) {
  if (target.storage == nullptr || target.storage->kind != Storage::Kind::pinned) return;
  const std::size_t offset = target.data - target.storage->data;
  std::byte* start = target.storage->data + (offset + page_size() - 1) / page_size() * page_size();
  std::byte* end = target.storage->data + (offset + target.size) / page_size() * page_size();
  if (start >= end || ranges_.size() == kMostGuardedRanges) return;
  ranges_.push_back({operation, target.storage, start, end});
  set_catcher(TrapUser::host_guard, on_fault);
  mprotect(start, end - start, PROT_NONE);
}

void HostGuard::lift_for(const Command& command) {
  for (Range& range : ranges_) {
    range.lifted =
        std::any_of(command.accesses.begin(), command.accesses.end(), [&range](const Access& access) {
          return access.data < range.end && range.start < access.data + access.size;
        });
    if (range.lifted) mprotect(range.start, range.end - range.start, PROT_READ | PROT_WRITE);
  }
}

void HostGuard::restore() {
  for (Range& range : ranges_) {
    if (std::exchange(range.lifted, false)) mprotect(range.start, range.end - range.start, PROT_NONE);
  }
}

void HostGuard::remove(const std::function<bool(const Range&)>& chosen) {
  ranges_.remove_if([&chosen](const Range& range) {
    return chosen(range) && mprotect(range.start, range.end - range.start, PROT_READ | PROT_WRITE) == 0;
  });
}

void HostGuard::release(const Storage* freed) {
  remove([&](const Range& range) {
    return range.storage == freed || order_.seen(range.operation->point.stamp);
  });
}

bool HostGuard::report_touch(std::byte* address) {
  const auto holds = [address](const Range& range) { return address >= range.start && address < range.end; };
  const auto range = std::find_if(ranges_.begin(), ranges_.end(), holds);
  if (range == ranges_.end()) return false;
  Finding finding = finding_about(
      "HAZARD-EARLY-HOST-ACCESS", &history_of(*range->storage), address, address + 1,
      {range->operation->step("write"), {"touch", "by the host", "", current_site()->frames()}});
  finding.cure = "The host has not waited for the download. Wait for it before using its target.";
  journal_.report(finding);
  remove(holds);
  return true;
}

// The fault is the thread's own doing, in code that reads its data, so it is safe to lock and allocate.
bool HostGuard::on_fault(std::byte* address) {
  bool caught = false;
  instance_->locked_([&] { caught = instance_->report_touch(address); });
  // Another thread may have ended the protection meanwhile, so each address gets one more try.
  thread_local const std::byte* retried = nullptr;
  return caught || std::exchange(retried, address) != address;
}

}  // namespace accord::mock
