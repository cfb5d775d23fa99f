// A set of offsets. Long runs cost nothing, and a pattern as fine as every other byte costs a bit a byte.
#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace accord::mock::exact {

class ByteSet {
 public:
  static constexpr std::size_t kPage = 4096;
  using Bits = std::array<std::uint64_t, kPage / 64>;

  struct Range {
    std::size_t start = 0, end = 0;
    bool empty() const { return start >= end; }
  };

  void add(Range range) { assign(range, true); }
  void remove(Range range) { assign(range, false); }
  bool empty() const { return edges_.empty() && mixed_.empty(); }

  // The first stretch of `within` that is in the set, or not; empty if there is none.
  Range first_run(Range within) const { return first_stretch(within, true); }
  Range first_gap(Range within) const { return first_stretch(within, false); }
  Range first_run_shared_with(const ByteSet& other, Range within) const;

  Bits page(std::size_t number) const;
  void set_page(std::size_t number, const Bits& bits);

 private:
  void assign(Range range, bool value);
  void assign_pages(std::size_t first, std::size_t last, bool value);
  bool full(std::size_t page) const;
  std::size_t next(Range within, bool value) const;
  Range first_stretch(Range within, bool value) const;

  std::map<std::size_t, bool> edges_;  // the pages at which a run of full pages starts or ends
  std::map<std::size_t, Bits> mixed_;  // those that are neither full nor empty
};

}  // namespace accord::mock::exact
