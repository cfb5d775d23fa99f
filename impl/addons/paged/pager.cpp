#include "pager.hpp"

#include <algorithm>
#include <cstring>

namespace accord::paged::detail {
namespace {

/// Waits for the kernels that use the page's slot on the device. Each failure is thrown once.
void finish_work(Page& page) {
  while (!page.work.empty()) {
    const Handle event = std::move(page.work.back().event);
    page.work.pop_back();
    // A wait that fails may not have waited, so a second one follows.
    if (c_dbcsr_acc_event_synchronize(event.get()) == 0) continue;
    check(c_dbcsr_acc_event_synchronize(event.get()));
    c_dbcsr_acc_clear_errors();
  }
}

void finish_work_quietly(Page& page) {
  while (!page.work.empty()) {
    try {
      finish_work(page);
    } catch (const Error&) {
      continue;  // The stream's owner hears of it from the stream.
    }
  }
}

}  // namespace

Pager::Pager(const Config& config) : tiers_(config) {
  if (tiers_.capacity(Tier::device) == 0) return;
  shelves_[Tier::device].stream = new_stream("page uploads");
  shelves_[Tier::host].stream = new_stream("page downloads");
  context_ = context_of(shelves_[Tier::device].stream.get());
}

void Pager::admit(std::size_t pages) {
  const std::size_t capacity = tiers_.capacity(tiers_.lowest());
  if (pages > capacity - admitted_) {
    fail(Cause::capacity, "the vector needs ", pages, " pages in the lowest tier, the ",
         name_of(tiers_.lowest()), ", which has ", capacity - admitted_, " of ", capacity, " left");
  }
  admitted_ += pages;
}

void Pager::retire(std::span<Page> pages) noexcept {
  for (Page& page : pages) {
    try {
      settle(page);
    } catch (const Error&) {
      // Nobody needs this page, and others that were given up with it are fetched again when needed.
    }
    finish_work_quietly(page);
    for (const Tier tier : {Tier::device, Tier::host, Tier::file}) {
      if (page.in[tier].holds > 0) --shelves_[tier].held;
      if (page.in[tier].slot) free_slot(page, tier);
    }
  }
  admitted_ -= pages.size();
}

void Pager::hold(std::span<Page> pages, Tier tier) {
  if (tier == Tier::file)
    fail(Cause::usage, "pages are brought to the device or the host; flush writes the file");
  if (tiers_.capacity(tier) == 0) fail(Cause::usage, "the pool has no device tier");
  // One host slot stays free of holds, so a page can always pass between the device and the file.
  const bool passage = tier == Tier::host && context_ != nullptr && tiers_.lowest() == Tier::file;
  const std::size_t room = tiers_.capacity(tier) - (passage ? 1 : 0);
  Shelf& shelf = shelves_[tier];
  const std::size_t more =
      std::count_if(pages.begin(), pages.end(), [&](const Page& page) { return page.in[tier].holds == 0; });
  if (shelf.held + more > room) {
    fail(Cause::capacity, "the range needs ", more, " more pages in the ", name_of(tier),
         " tier, which can hold ", room, " at once; views and pins hold ", shelf.held);
  }
  shelf.held += more;
  for (Page& page : pages) ++page.in[tier].holds;
}

void Pager::unhold(std::span<Page> pages, Tier tier) noexcept {
  for (Page& page : pages) {
    if (--page.in[tier].holds == 0) --shelves_[tier].held;
  }
}

void Pager::reserve(Page& page, Tier tier) {
  Shelf& shelf = shelves_[tier];
  Page::Copy& copy = page.in[tier];
  if (copy.slot) return shelf.by_age.splice(shelf.by_age.end(), shelf.by_age, copy.age);
  if (shelf.by_age.size() == tiers_.capacity(tier)) {
    // hold() leaves one such page, and admit() keeps the lowest tier from getting here.
    const auto oldest = std::find_if(shelf.by_age.begin(), shelf.by_age.end(),
                                     [&](const Page* other) { return other->in[tier].holds == 0; });
    evict(**oldest, tier, Reason::capacity);
  }
  copy.age = shelf.by_age.insert(shelf.by_age.end(), &page);
  if (shelf.free_slots.empty()) {
    copy.slot = shelf.by_age.size() - 1;
  } else {
    copy.slot = shelf.free_slots.back();
    shelf.free_slots.pop_back();
  }
}

void Pager::free_slot(Page& page, Tier tier) {
  Page::Copy& copy = page.in[tier];
  shelves_[tier].free_slots.push_back(*copy.slot);
  shelves_[tier].by_age.erase(copy.age);
  copy.slot.reset();
  copy.valid = false;
}

bool Pager::fetch(Page& page, Tier tier, Reason reason) {
  reserve(page, tier);
  if (page.overwritten_in == tier) page.keep_only(tier);
  if (page.in[tier].valid || (page.transfer && page.target == tier)) return false;
  settle(page);
  if (tier == Tier::device) {
    if (!page.blank()) fetch(page, Tier::host, reason);
    finish_work(page);
    start_transfer(page, tier, reason);
  } else if (page.in[Tier::device].valid) {
    start_transfer(page, tier, reason);
  } else if (page.in[Tier::file].valid) {
    use_file(page, Route::file_read, reason);
  } else {
    std::memset(tiers_.address(tier, *page.in[tier].slot), 0, page.bytes);
    page.in[tier].valid = true;
  }
  return true;
}

void Pager::start_transfer(Page& page, Tier target, Reason reason) {
  void* const stream = shelves_[target].stream.get();
  const auto address = [&](Tier tier) { return tiers_.address(tier, *page.in[tier].slot); };
  Handle event = new_event();
  shelves_[target].arriving.push_back(&page);
  page.transfer = std::move(event);
  page.target = target;
  try {
    if (target == Tier::host) {
      for (const Page::Use& use : page.work) {
        if (use.writes) check(c_dbcsr_acc_stream_wait_event(stream, use.event.get()));
      }
      check(c_dbcsr_acc_memcpy_d2h(address(Tier::device), address(Tier::host), page.bytes, stream));
      count(page, Route::download, reason);
    } else if (page.blank()) {
      check(c_dbcsr_acc_memset_zero(address(Tier::device), 0, page.bytes, stream));
    } else {
      check(c_dbcsr_acc_memcpy_h2d(address(Tier::host), address(Tier::device), page.bytes, stream));
      count(page, Route::upload, reason);
    }
    check(c_dbcsr_acc_event_record(page.transfer.get(), stream));
  } catch (const Error&) {
    abandon_transfers(target);
    throw;
  }
}

void Pager::settle(Page& page) {
  if (!page.transfer) return;
  try {
    check(c_dbcsr_acc_event_synchronize(page.transfer.get()));
  } catch (const Error&) {
    abandon_transfers(page.target);
    throw;
  }
  std::list<Page*>& arriving = shelves_[page.target].arriving;
  arriving.erase(std::find(arriving.begin(), arriving.end(), &page));
  page.transfer.reset();
  page.in[page.target].valid = true;
}

/// A failure may spoil all that follows on its stream. Each source is still in place.
void Pager::abandon_transfers(Tier target) noexcept {
  Shelf& shelf = shelves_[target];
  drain(shelf.stream.get());
  for (Page* page : shelf.arriving) {
    page->transfer.reset();
    finish_work_quietly(*page);  // Or a failed kernel would fail the next download too.
    ++counters.failures;
  }
  shelf.arriving.clear();
}

void Pager::use_file(Page& page, Route route, Reason reason) {
  void* const memory = tiers_.address(Tier::host, *page.in[Tier::host].slot);
  const std::size_t offset = *page.in[Tier::file].slot * tiers_.page_bytes();
  count(page, route, reason);
  try {
    if (route == Route::file_read) {
      tiers_.file().read(memory, offset, page.bytes);
    } else {
      tiers_.file().write(memory, offset, page.bytes);
    }
  } catch (const Error&) {
    ++counters.failures;
    throw;
  }
  page.in[route == Route::file_read ? Tier::host : Tier::file].valid = true;
}

void Pager::save(Page& page, Reason reason) {
  if (!page.in[Tier::host].valid || page.in[Tier::file].valid) return;
  reserve(page, Tier::file);
  use_file(page, Route::file_write, reason);
}

void Pager::evict(Page& page, Tier tier, Reason reason) {
  if (!page.in[tier].slot) return;
  settle(page);
  if (tier == Tier::host) {
    save(page, reason);
  } else {
    if (page.changed_on_device()) fetch(page, Tier::host, reason);
    settle(page);
    finish_work(page);
  }
  free_slot(page, tier);
  ++counters.evictions[tier];
}

void Pager::count(const Page& page, Route route, Reason reason) {
  Moved& moved = counters.moved[route][reason];
  ++moved.pages;
  moved.bytes += page.bytes;
}

}  // namespace accord::paged::detail
