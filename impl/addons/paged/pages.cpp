// Pages: a vector's storage, and the calls that place it by hand.
#include <algorithm>

#include "storage.hpp"

namespace accord::paged {
namespace detail {

Storage::Storage(std::shared_ptr<Pager> owner, std::size_t elements, std::size_t bytes_each)
    : pager(std::move(owner)), size(elements), element_bytes(bytes_each) {
  const std::size_t page_bytes = pager->tiers().page_bytes();
  if (element_bytes == 0 || page_bytes % element_bytes != 0) {
    fail(Cause::usage, "page_bytes is ", page_bytes, ", not a multiple of the element's ", element_bytes,
         " bytes");
  }
  page_size = page_bytes / element_bytes;
  const std::size_t count = size / page_size + (size % page_size != 0 ? 1 : 0);
  const std::lock_guard lock(pager->mutex);
  pager->admit(count);
  pages.resize(count);
  for (std::size_t i = 0; i < count; ++i)
    pages[i].bytes = std::min(page_size, size - i * page_size) * element_bytes;
}

Storage::~Storage() {
  const std::lock_guard lock(pager->mutex);
  pager->retire(pages);
}

Range Storage::checked(Range range) const {
  if (range.first > size) fail(Cause::usage, "the range starts at ", range.first, " in a vector of ", size);
  if (range.count == Range::rest) range.count = size - range.first;
  if (range.count > size - range.first) {
    fail(Cause::usage, range.count, " elements from ", range.first, " pass the end of a vector of ", size);
  }
  return range;
}

std::span<Page> Storage::pages_of(Range range) {
  range = checked(range);
  if (range.count == 0) return {};
  const std::size_t first = range.first / page_size;
  return std::span(pages).subspan(first, (range.first + range.count - 1) / page_size + 1 - first);
}

namespace {

/// The pages of a range, with their pool locked.
struct Selection {
  Selection(Storage& vector, Range range)
      : storage(vector), pager(*vector.pager), pages(vector.pages_of(range)), lock(pager.mutex) {}

  /// A copy made while a view writes elsewhere would be out of date at once.
  void refuse_writers(std::optional<Tier> except_in = {}) const {
    for (const Page& page : pages) {
      for (const Page::Use& view : page.views) {
        if (!view.writes || except_in == (view.stream != nullptr ? Tier::device : Tier::host)) continue;
        fail(Cause::usage, "page ", storage.number_of(page), " is in an open view that writes");
      }
    }
  }

  void start_downloads(Reason reason) const {
    refuse_writers();
    for (Page& page : pages) {
      if (page.changed_on_device()) pager.fetch(page, Tier::host, reason);
    }
  }

  Storage& storage;
  Pager& pager;
  std::span<Page> pages;
  std::lock_guard<std::mutex> lock;
};

}  // namespace
}  // namespace detail

using namespace detail;

Pages::Pages(const Pool& pool, std::size_t size, std::size_t element_bytes)
    : storage_(std::make_shared<Storage>(pool.pager_, size, element_bytes)) {}

const std::shared_ptr<Storage>& Pages::storage() const {
  if (!storage_) fail(Cause::usage, "the vector has been moved from");
  return storage_;
}

std::size_t Pages::size() const { return storage_ ? storage_->size : 0; }

std::size_t Pages::page_size() const { return storage()->page_size; }

bool Pages::is_in(Tier tier, std::size_t element) const {
  return Selection(*storage(), {element, 1}).pages[0].in[tier].valid;
}

void Pages::prefetch(Tier tier, Range range) const {
  const Selection chosen(*storage(), range);
  chosen.refuse_writers(tier);
  const Hold hold(chosen.pager, chosen.pages, tier);
  for (Page& page : chosen.pages) chosen.pager.fetch(page, tier, Reason::prefetch);
}

void Pages::pin(Tier tier, Range range) {
  const Selection chosen(*storage(), range);
  chosen.refuse_writers(tier);
  Hold hold(chosen.pager, chosen.pages, tier);
  for (Page& page : chosen.pages) chosen.pager.fetch(page, tier, Reason::pin);
  for (Page& page : chosen.pages) chosen.pager.settle(page);
  for (Page& page : chosen.pages) ++page.in[tier].pins;
  hold.keep();
}

void Pages::unpin(Tier tier, Range range) {
  const Selection chosen(*storage(), range);
  for (const Page& page : chosen.pages) {
    if (page.in[tier].pins > 0) continue;
    fail(Cause::usage, "page ", storage_->number_of(page), " is not pinned in the ", name_of(tier), " tier");
  }
  for (Page& page : chosen.pages) --page.in[tier].pins;
  chosen.pager.unhold(chosen.pages, tier);
}

void Pages::evict(Tier tier, Range range) {
  const Selection chosen(*storage(), range);
  if (tier >= chosen.pager.tiers().lowest()) fail(Cause::usage, "no tier is below the ", name_of(tier));
  for (const Page& page : chosen.pages) {
    if (page.in[tier].holds == 0) continue;
    fail(Cause::usage, "page ", storage_->number_of(page), " is pinned or in an open view");
  }
  for (Page& page : chosen.pages) chosen.pager.evict(page, tier, Reason::evict);
}

void Pages::flush(Range range) {
  const Selection chosen(*storage(), range);
  chosen.start_downloads(Reason::flush);
  for (Page& page : chosen.pages) {
    chosen.pager.settle(page);
    if (chosen.pager.tiers().lowest() == Tier::file) chosen.pager.save(page, Reason::flush);
  }
}

void Pages::write_back(Range range) { Selection(*storage(), range).start_downloads(Reason::flush); }

}  // namespace accord::paged
