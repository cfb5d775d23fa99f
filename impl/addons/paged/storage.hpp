// A vector's pages, and a view's claim on some of them.
#pragma once

#include "common/launch.hpp"
#include "pager.hpp"

namespace accord::paged::detail {

struct Storage {
  Storage(std::shared_ptr<Pager> owner, std::size_t elements, std::size_t bytes_each);
  Storage(const Storage&) = delete;
  ~Storage();

  /// The range with its count spelled out, if it lies in the vector.
  Range checked(Range range) const;
  std::span<Page> pages_of(Range range);
  std::size_t number_of(const Page& page) const { return &page - pages.data(); }

  std::shared_ptr<Pager> pager;
  std::size_t size, element_bytes, page_size = 0;
  std::vector<Page> pages;
};

/// Holds pages in a tier until it ends, unless it is told to keep them.
class Hold {
 public:
  Hold(Pager& pager, std::span<Page> pages, Tier tier) : pager_(pager), pages_(pages), tier_(tier) {
    pager.hold(pages, tier);
  }
  Hold(const Hold&) = delete;
  ~Hold() { pager_.unhold(pages_, tier_); }
  void keep() { pages_ = {}; }

 private:
  Pager& pager_;
  std::span<Page> pages_;
  Tier tier_;
};

struct Lease {
  Lease(std::shared_ptr<Storage> vector, Range elements, Access access, Tier place, void* on, Reason reason);
  Lease(const Lease&) = delete;
  ~Lease();

  cl_uint bind(cl_kernel kernel, cl_uint first);

  std::shared_ptr<Storage> storage;
  Range range;
  std::span<Page> pages;
  Tier tier;
  Page::Use use;
  std::vector<void*> page_starts;
  std::vector<cl_uint> slots;
  cl::Buffer slot_table;
  int exceptions = std::uncaught_exceptions();

 private:
  void refuse_conflicts() const;
  void bring_pages(Access access, Reason reason);
};

}  // namespace accord::paged::detail
