// Judges and performs each access. The common cases are inline, and all else goes to one general function.
#pragma once

#include <bitset>
#include <cstring>
#include <span>

#include "exact/abi.hpp"
#include "exact/engine/defects.hpp"

namespace accord::mock::exact {

struct OverBudget : std::exception {};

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

  template <class Word>
  Reading load(Reach reach);
  template <class Word>
  void store(Reach reach, const std::byte* value, std::uint64_t taint);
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
  // The page of an aligned word for which nothing special holds, or null.
  template <class Word>
  ShadowPage* ordinary_page(const Region& region, const std::byte* address, std::size_t& in_page) const;
  bool writes_safely(const Cell& cell, bool local) const;
  void note_read(Cell& cell, unsigned site, bool local) const;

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

  const std::vector<Site>& sites_;
  const Launch& launch_;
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

template <class Word>
[[gnu::always_inline]] inline ShadowPage* Checker::ordinary_page(const Region& region,
                                                                 const std::byte* address,
                                                                 std::size_t& in_page) const {
  const std::size_t at = reinterpret_cast<std::uintptr_t>(address) - region.start;
  if (at >= region.size || region.size - at < sizeof(Word)) return nullptr;
  const std::size_t offset = at + region.view.offset;
  in_page = offset % kPage;
  return offset % sizeof(Word) == 0 ? region.area->recent_page(offset / kPage) : nullptr;
}

[[gnu::always_inline]] inline bool Checker::writes_safely(const Cell& cell, bool local) const {
  return !ordering.concurrent(cell.write, local) && !ordering.concurrent(cell.update, local);
}

// A reader that is still concurrent stays: whatever races with a later one races with that or with `second`.
[[gnu::always_inline]] inline void Checker::note_read(Cell& cell, unsigned site, bool local) const {
  if (!ordering.concurrent(cell.read, local)) {
    cell.read = ordering.now(site);
  } else if (!ordering.concurrent(cell.second, local)) {
    cell.second = ordering.now(site);
  }
}

template <class Word>
[[gnu::always_inline]] inline Reading Checker::load(Reach reach) {
  const Region& region = regions.numbered(reach.region);
  std::size_t at = 0;
  ShadowPage* page = ordinary_page<Word>(region, reach.address, at);
  if (page == nullptr) return load(reach, sizeof(Word));
  Word flags;
  std::memcpy(&flags, &page->flags[at], sizeof flags);
  if ((flags & in_each_byte<Word>(kUnwritten | kVacant)) != 0) return load(reach, sizeof(Word));
  if (region.area->may_race) {
    if (std::size_t{1} << page->cell_shift != sizeof(Word)) return load(reach, sizeof(Word));
    Cell& cell = page->cells[at / sizeof(Word)];
    if (!writes_safely(cell, region.area->local)) return load(reach, sizeof(Word));
    note_read(cell, reach.site, region.area->local);
  }
  --left_;
  flags |= in_each_byte<Word>(kRead);
  std::memcpy(&page->flags[at], &flags, sizeof flags);
  return {reach.address, 0};
}

template <class Word>
[[gnu::always_inline]] inline void Checker::store(Reach reach, const std::byte* value, std::uint64_t taint) {
  const Region& region = regions.numbered(reach.region);
  std::size_t at = 0;
  ShadowPage* page = ordinary_page<Word>(region, reach.address, at);
  if (page == nullptr || !page->dirty || taint > kComputed || region.view.read_only ||
      std::size_t{1} << page->cell_shift != sizeof(Word)) {
    return store(reach, sizeof(Word), value, taint);
  }
  Word flags;
  std::memcpy(&flags, &page->flags[at], sizeof flags);
  Cell& cell = page->cells[at / sizeof(Word)];
  const bool local = region.area->local;
  if ((flags & in_each_byte<Word>(kVacant)) != 0 || !writes_safely(cell, local) ||
      ordering.concurrent(cell.read, local) || ordering.concurrent(cell.second, local)) {
    return store(reach, sizeof(Word), value, taint);
  }
  cell.write = ordering.now(reach.site);
  flags = (flags | in_each_byte<Word>(kWritten)) & ~in_each_byte<Word>(kUnwritten);
  std::memcpy(&page->flags[at], &flags, sizeof flags);
  std::memcpy(reach.address, value, sizeof(Word));
  spend(1);
}

}  // namespace accord::mock::exact
