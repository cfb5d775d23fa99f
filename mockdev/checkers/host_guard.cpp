#include "checkers/host_guard.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "checkers/blocked_signals.hpp"
#include "checkers/modules.hpp"
#include "checkers/shared_pages.hpp"
#include "checkers/trap.hpp"

namespace accord::mock {
namespace {

// Each is a mapping of its own, and each is looked at for every command.
constexpr std::size_t kMaxGuardedRanges = 1024;

void set_protection(Span pages, int protection) {
  if (size_of(pages) > 0) mprotect(const_cast<std::byte*>(pages.lower()), size_of(pages), protection);
}

}  // namespace

HostGuard::HostGuard(const HostView& host, TouchHandler handler) : host_(host), handler_(std::move(handler)) {
  instance_ = this;
  enable_shared_pages();
  keep_faults_deliverable();
}

void HostGuard::protect(Hold& hold, Span range, bool readable) {
  // A constant cannot change, and its page may hold code.
  if (ranges_.size() == kMaxGuardedRanges || !segment_at(range.lower()).writable) return;
  keep_faults_deliverable();
  const std::byte* first =
      std::min<const std::byte*>(page_of(range.lower() + page_size() - 1), range.upper());
  const std::byte* last = std::max<const std::byte*>(page_of(range.upper()), first);
  ranges_.push_front({&hold, range, {first, last}, readable});
  changed_ = true;
  set_catcher(TrapUser::host_guard, on_fault);
}

void HostGuard::open(Range& range) {
  changed_ = true;
  if (std::exchange(range.lifted, true)) return;
  set_protection(range.whole_pages, PROT_READ | PROT_WRITE);
  opened_.add(range.whole_pages);
}

void HostGuard::lift(Span bytes) {
  for (Range& range : ranges_) {
    if (boost::icl::intersects(range.whole_pages, bytes)) open(range);
  }
}

void HostGuard::remove(const std::function<bool(const Range&)>& chosen) {
  for (auto range = ranges_.begin(); range != ranges_.end();) {
    const bool goes = chosen(*range);
    if (goes) open(*range);
    removals_ += goes ? 1 : 0;
    range = goes ? ranges_.erase(range) : std::next(range);
  }
}

void HostGuard::release(const Hold& hold) {
  remove([&hold](const Range& range) { return range.hold == &hold; });
}

void HostGuard::release(Span bytes) {
  remove([bytes](const Range& range) { return boost::icl::intersects(range.bytes, bytes); });
}

void HostGuard::restore() {
  if (!std::exchange(changed_, false)) return;
  // Where ranges overlap, the stricter protection comes last.
  for (const bool readable : {true, false}) {
    for (Range& range : ranges_) {
      if (range.readable != readable) continue;
      if (!std::exchange(range.lifted, false) && overlapping(opened_, range.whole_pages).empty()) continue;
      set_protection(range.whole_pages, readable ? PROT_READ : PROT_NONE);
      opened_.add(range.whole_pages);
    }
  }
  opened_.clear();
  std::vector<SharedPage> ends;
  for (const Range& range : ranges_) {
    for (const Span& end : {Span(range.bytes.lower(), range.whole_pages.lower()),
                            Span(range.whole_pages.upper(), range.bytes.upper())}) {
      if (size_of(end) > 0 && ends.size() < kMaxSharedPages) ends.push_back({end, range.readable});
    }
  }
  set_shared_pages(ends);
}

bool HostGuard::report_touch(const std::byte* address) {
  const Range* touched = nullptr;
  for (const Range& range : ranges_) {
    if (!boost::icl::contains(range.bytes, address)) continue;
    // The access may have been a read, and so harmless to a readable range.
    if (touched == nullptr || (touched->readable && !range.readable)) touched = &range;
  }
  if (touched == nullptr) return false;
  Hold& hold = *touched->hold;
  release(span_of(address, 1));
  handler_(hold, address);
  return true;
}

// The fault is the thread's own doing, in code that uses its data, so it is safe to lock and allocate.
bool HostGuard::on_fault(std::byte* address, ucontext_t& context) {
  if (let_neighbour_through(address, context)) return true;
  // Another thread may have ended the protection meanwhile, so an address gets one more try each time.
  thread_local std::pair<const std::byte*, std::uint64_t> retried;
  bool again = false;
  instance_->host_.run_locked([&] {
    const std::pair<const std::byte*, std::uint64_t> now(address, instance_->removals_);
    again = instance_->report_touch(address) || std::exchange(retried, now) != now;
  });
  return again;
}

}  // namespace accord::mock
