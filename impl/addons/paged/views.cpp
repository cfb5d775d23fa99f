// Views, and the copy that is made of them.
#include <algorithm>
#include <cstring>
#include <utility>

#include "paged_sources.hpp"
#include "storage.hpp"

namespace accord::paged {
namespace detail {

Lease::Lease(std::shared_ptr<Storage> vector, Range elements, Access access, Tier place, void* on,
             Reason reason)
    : storage(std::move(vector)),
      range(storage->checked(elements)),
      pages(storage->pages_of(range)),
      tier(place),
      use{on, access != Access::read, nullptr} {
  Pager& pager = *storage->pager;
  const std::lock_guard lock(pager.mutex);
  Hold hold(pager, pages, tier);
  if (tier == Tier::device) {
    if (on == nullptr) fail(Cause::usage, "the stream is NULL");
    if (context_of(on) != pager.context())
      fail(Cause::usage, "the stream is on another device than the pool");
    use.event = new_event();
  }
  refuse_conflicts();
  bring_pages(access, reason);
  // Nothing can fail from here on, so only now do the other copies stop counting.
  for (Page& page : pages) {
    page.views.push_back(use);
    if (!use.writes) continue;
    if (page.in[tier].valid || page.overwritten_in) {
      page.keep_only(tier);
    } else {
      page.overwritten_in = tier;
    }
  }
  hold.keep();
}

void Lease::refuse_conflicts() const {
  for (const Page& page : pages) {
    for (const Page::Use& other : page.views) {
      if (other.stream == use.stream || !(other.writes || use.writes)) continue;
      fail(Cause::usage, "page ", storage->number_of(page), " is in an open view that ",
           other.writes ? "writes" : "reads", other.stream == nullptr ? " on the host" : " on a stream",
           "; end that view first");
    }
  }
}

void Lease::bring_pages(Access access, Reason reason) {
  Pager& pager = *storage->pager;
  for (Page& page : pages) {
    const std::size_t start = storage->number_of(page) * storage->page_size;
    const std::size_t end = start + page.bytes / storage->element_bytes;
    if (access == Access::overwrite && range.first <= start && end <= range.first + range.count) {
      pager.reserve(page, tier);
    } else if (!pager.fetch(page, tier, reason) && reason == Reason::view) {
      ++pager.counters.hits;
    }
  }
  for (Page& page : pages) {
    if (use.writes || !page.in[tier].valid) pager.settle(page);
    for (const Page::Use& earlier : page.work) {
      if (tier == Tier::host || earlier.stream == use.stream || !(earlier.writes || use.writes)) continue;
      check(c_dbcsr_acc_stream_wait_event(use.stream, earlier.event.get()));
    }
    slots.push_back(static_cast<cl_uint>(*page.in[tier].slot));
    page_starts.push_back(pager.tiers().address(tier, slots.back()));
    page.views.reserve(page.views.size() + 1);
  }
}

Lease::~Lease() {
  Pager& pager = *storage->pager;
  const std::lock_guard lock(pager.mutex);
  // With no event to wait for later, the work has to end now.
  if (use.event && c_dbcsr_acc_event_record(use.event.get(), use.stream) != 0) drain(use.stream);
  for (Page& page : pages) {
    page.views.erase(std::find_if(page.views.begin(), page.views.end(), [&](const Page::Use& view) {
      return view.stream == use.stream && view.writes == use.writes;
    }));
    // An exception, perhaps from opening the kernel's next view, may have come before the new values did.
    if (page.overwritten_in && std::uncaught_exceptions() <= exceptions) page.keep_only(tier);
    page.overwritten_in.reset();
    if (tier == Tier::host) continue;
    // The event stands for the stream's earlier work too, and a writer has waited for all the rest.
    Page::Use latest = use;
    std::erase_if(page.work, [&](const Page::Use& earlier) {
      if (!use.writes && earlier.stream != use.stream) return false;
      latest.writes = latest.writes || earlier.writes;
      return true;
    });
    page.work.push_back(std::move(latest));
  }
  pager.unhold(pages, tier);
}

cl_uint Lease::bind(cl_kernel kernel, cl_uint first) {
  Pager& pager = *storage->pager;
  const std::lock_guard lock(pager.mutex);
  cl_mem arena = nullptr;
  std::size_t offset = 0;
  check(accord_opencl_buffer(pager.tiers().address(Tier::device, 0), &arena, &offset));
  if (offset != 0) fail(Cause::device, "the device tier does not start its buffer");

  cl_ulong4 shape = {{range.first % storage->page_size, range.count, 0, 0}};
  const auto gap =
      std::adjacent_find(slots.begin(), slots.end(), [](cl_uint a, cl_uint b) { return b != a + 1; });
  if (gap != slots.end()) {
    shape.s[2] = storage->page_size;
  } else if (!slots.empty()) {
    shape.s[0] += slots[0] * storage->page_size;
  }
  if (gap != slots.end() && slot_table.get() == nullptr) {
    // Made with its content, since an upload could fail unseen and send the kernel to the wrong pages.
    cl_int status = CL_SUCCESS;
    slot_table = clCreateBuffer(pager.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                slots.size() * sizeof(cl_uint), slots.data(), &status);
    check_opencl(status, "allocating the view's page table");
  }
  cl_int status = impl::set_argument(kernel, first + 2, shape);  // First: its size gives a wrong index away.
  if (status == CL_SUCCESS) status = impl::set_arguments(kernel, first, arena, slot_table);
  if (status != CL_SUCCESS) check_opencl(status, text("binding a view at argument ", first));
  return first + 3;
}

}  // namespace detail

using namespace detail;

const char* kernel_source() { return impl::sources::kPaged; }

View::View(const Pages& pages, Range range, Access access, Tier tier, void* stream)
    : lease_(std::make_unique<Lease>(pages.storage(), range, access, tier, stream, Reason::view)) {
  page_starts_ = lease_->page_starts.data();
  page_size_ = lease_->storage->page_size;
  offset_ = lease_->range.first % page_size_;
  size_ = lease_->range.count;
}

View::View(View&& other) noexcept { *this = std::move(other); }

View& View::operator=(View&& other) noexcept {
  lease_ = std::move(other.lease_);
  page_starts_ = other.page_starts_;
  page_size_ = other.page_size_;
  offset_ = other.offset_;
  size_ = std::exchange(other.size_, 0);
  return *this;
}

View::~View() = default;

std::size_t View::pieces() const { return lease_ ? lease_->pages.size() : 0; }

std::pair<void*, std::size_t> View::raw_piece(std::size_t index) const {
  if (index >= pieces()) fail(Cause::usage, "there is no piece ", index, " in a view of ", pieces());
  const std::size_t start = index == 0 ? offset_ : 0;
  const std::size_t end = std::min(page_size_, offset_ + size_ - index * page_size_);
  return {static_cast<char*>(page_starts_[index]) + start * lease_->storage->element_bytes, end - start};
}

cl_uint View::bind(cl_kernel kernel, cl_uint first) const {
  if (!lease_) fail(Cause::usage, "the view has been moved from");
  return lease_->bind(kernel, first);
}

void Pages::copy_from(const Pages& source, Range range, std::size_t first, void* stream) {
  range = source.storage()->checked(range);
  storage()->checked({first, range.count});
  if (source.storage_ == storage_ && first < range.first + range.count && range.first < first + range.count) {
    fail(Cause::usage, "the ", range.count, " elements from ", range.first, " and from ", first, " overlap");
  }
  const Tier tier = stream != nullptr ? Tier::device : Tier::host;
  const std::size_t width = storage_->element_bytes;
  const auto start_of = [&](const Lease& lease) {
    return static_cast<char*>(lease.page_starts[0]) + lease.range.first % lease.storage->page_size * width;
  };
  for (std::size_t done = 0, count = 0; done < range.count; done += count) {
    const std::size_t from = range.first + done, to = first + done;
    count = std::min(
        {range.count - done, source.page_size() - from % source.page_size(), page_size() - to % page_size()});
    const Lease in(source.storage_, {from, count}, Access::read, tier, stream, Reason::copy);
    // A copy on the device can fail, and must then find the old values in the target.
    const Lease out(storage_, {to, count}, stream != nullptr ? Access::write : Access::overwrite, tier,
                    stream, Reason::copy);
    if (stream != nullptr) {
      check(c_dbcsr_acc_memcpy_d2d(start_of(in), start_of(out), count * width, stream));
    } else {
      std::memcpy(start_of(out), start_of(in), count * width);
    }
  }
}

}  // namespace accord::paged
