// Judges and performs each access. The common cases are inline, and all else goes to one general function.
#pragma once

#include <bitset>
#include <cstring>
#include <span>

#include "exact/abi.hpp"
#include "exact/engine/defects.hpp"

namespace accord::mock::exact {

struct OverBudget : std::exception {};
struct OutOfStep : std::exception {};

// Where the kernel finds what it asked to read, and the value's taint.
struct Reading {
  std::byte* data;
  std::uint64_t taint;
};

// An instruction at work.
struct Reach {
  int region;
  unsigned site;
  std::byte* address;
};

class Checker {
 public:
  Checker(const Module& module, const Launch& launch);

  // These two do the common case of an aligned word, or else nothing that matters, and return false.
  template <class Word>
  bool try_load(Reach reach);
  template <class Word>
  bool try_store(Reach reach, const std::byte* value);

  Reading load(Reach reach, unsigned size);
  void store(Reach reach, unsigned size, const std::byte* value, std::uint64_t taint);
  Reading atomic(Reach reach);
  // One side may be private, and then `shadow` has its taints or is null.
  void copy(Reach target, Reach source, std::size_t size, std::byte* shadow);
  void use(std::uint32_t taint);

  void spend(std::uint64_t cost) {
    if ((left_ -= cost) < 0) [[unlikely]]
      stop_if_safe();
  }
  void start_group();
  Result conclude(bool finished);
  const Site& site(unsigned number) const { return sites_[number]; }

  Regions regions;
  Ordering ordering;
  Defects defects;
  std::span<const std::byte> stack;  // of the running work-item

 private:
  using Bytes = std::bitset<kWidestAccess>;

  // A read that met unwritten bytes.
  struct Origin {
    const Region* region;
    const std::byte* address;
    Mark mark;
    unsigned size;
    Bytes unwritten;
  };
  template <class Word, bool Local>
  bool try_to_record_read(ShadowPage& page, std::size_t at, unsigned site) const;
  template <class Word, bool Local>
  bool try_to_record_write(ShadowPage& page, std::size_t at, unsigned site) const;
  template <class Word>
  bool try_update(Reach reach);

  const Region* locate(Reach reach, unsigned size, bool writes, std::byte*& data);
  template <class Visit>
  void each_page(const Region& region, Reach reach, unsigned size, bool writes, const Visit& visit);
  void check_races(const Region& region, Reach reach, ShadowPage& page, std::size_t start, std::size_t size,
                   const std::byte* value);
  Reading read(Reach reach, unsigned size, ByteFlag flag);
  void write(Reach reach, unsigned size, const std::byte* value, std::uint32_t taint, Bytes unwritten);
  std::uint32_t new_taint(const Origin& origin);
  const Origin* origin_of(std::uint32_t taint) const;
  void stop_if_safe();
  Defect::Kind kind_of_race(Mark past, Mark now) const;

  const std::vector<Site>& sites_;
  const Launch& launch_;
  const bool in_step_, undoable_;
  std::int64_t left_;
  std::int64_t granted_;
  bool strayed_ = false;
  std::vector<Origin> origins_;
  std::unordered_map<unsigned, std::uint32_t> latest_taints_;  // of each site
  Bytes last_unwritten_;                                       // of the latest read
  std::deque<ShadowPage*> pages_with_cells_;
  bool forgetful_ = false;
  alignas(16) std::array<std::byte, kWidestAccess> nowhere_{};
};

template <class Word>
constexpr Word in_each_byte(unsigned flags) {
  return static_cast<Word>(0x0101010101010101U * flags);
}

// Null unless the word is aligned, inside its region, and in a page that was touched before.
template <class Word>
[[gnu::always_inline]] inline ShadowPage* page_of_word(const Bounds& bounds, const std::byte* address,
                                                       std::size_t& at) {
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  const std::size_t offset = start - bounds.base;
  at = offset % kPage;
  if (start < bounds.start || start >= bounds.end || start + sizeof(Word) > bounds.end ||
      offset % sizeof(Word) != 0)
    return nullptr;
  return bounds.pages[offset / kPage];
}

// A reader that is still concurrent stays: whatever races with a later one races with that or with `second`.
template <class Word, bool Local>
[[gnu::always_inline]] inline bool Checker::try_to_record_read(ShadowPage& page, std::size_t at,
                                                               unsigned site) const {
  if (page.cell_width != sizeof(Word)) return false;
  Cell& cell = page.cells[at / sizeof(Word)];
  if (ordering.apart(cell.write, Local) || ordering.apart(cell.update, Local)) return false;
  if (!ordering.apart(cell.read, Local)) {
    cell.read = ordering.now(site);
    return true;
  }
  if (ordering.may_be_synchronised(cell.read)) return false;
  if (!ordering.apart(cell.second, Local)) cell.second = ordering.now(site);
  return true;
}

template <class Word, bool Local>
[[gnu::always_inline]] inline bool Checker::try_to_record_write(ShadowPage& page, std::size_t at,
                                                                unsigned site) const {
  Cell& cell = page.cells[at / sizeof(Word)];
  if (ordering.apart(cell.write, Local) || ordering.apart(cell.update, Local) ||
      ordering.apart(cell.read, Local) || ordering.apart(cell.second, Local)) {
    return false;
  }
  cell.write = ordering.now(site);
  return true;
}

template <class Word>
[[gnu::always_inline]] inline bool Checker::try_load(Reach reach) {
  const Bounds& bounds = regions.bounds(reach.region);
  std::size_t at = 0;
  ShadowPage* page = page_of_word<Word>(bounds, reach.address, at);
  if (page == nullptr) return false;
  Word flags;
  std::memcpy(&flags, &page->flags[at], sizeof flags);
  if ((flags & in_each_byte<Word>(kUnwritten | kVacant)) != 0) return false;
  --left_;
  // Nobody asks for the footprint in local memory.
  if (bounds.local) return try_to_record_read<Word, true>(*page, at, reach.site);
  if (bounds.may_race && !try_to_record_read<Word, false>(*page, at, reach.site)) return false;
  flags |= in_each_byte<Word>(kRead);
  std::memcpy(&page->flags[at], &flags, sizeof flags);
  return true;
}

template <class Word>
[[gnu::always_inline]] inline bool Checker::try_store(Reach reach, const std::byte* value) {
  const Bounds& bounds = regions.bounds(reach.region);
  std::size_t at = 0;
  ShadowPage* page = page_of_word<Word>(bounds, reach.address, at);
  if (page == nullptr || !page->dirty || page->cell_width != sizeof(Word) || bounds.read_only || --left_ < 0)
    return false;
  Word flags;
  std::memcpy(&flags, &page->flags[at], sizeof flags);
  if ((flags & in_each_byte<Word>(kVacant)) != 0 ||
      !(bounds.local ? try_to_record_write<Word, true>(*page, at, reach.site)
                     : try_to_record_write<Word, false>(*page, at, reach.site))) {
    return false;
  }
  flags = (flags | in_each_byte<Word>(kWritten)) & ~in_each_byte<Word>(kUnwritten);
  std::memcpy(&page->flags[at], &flags, sizeof flags);
  std::memcpy(reach.address, value, sizeof(Word));
  return true;
}

}  // namespace accord::mock::exact
