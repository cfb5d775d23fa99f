// What a launch knows of each byte of one allocation or variable. Pages are made when first touched, so a
// launch costs what it touches, however large its buffers are.
#pragma once

#include <unordered_map>

#include "exact/engine/ordering.hpp"

namespace accord::mock::exact {

inline constexpr std::size_t kPage = ByteSet::kPage;

enum ByteFlag : std::uint8_t {
  kRead = 1,
  kWritten = 2,
  kPeeked = 4,
  kUpdated = 8,
  kUnwritten = 16,
  kVacant = 32
};

// The accesses to a few bytes that a later one may race with.
struct Cell {
  Mark write, update, read;
  Mark second;  // another that only a plain write races with
};

struct ShadowPage {
  std::array<std::uint8_t, kPage> flags;
  unsigned cell_shift = 0;  // cells are as wide as the page's accesses allow, up to 8 bytes
  bool dirty = false;
  std::vector<Cell> cells;
  std::vector<std::uint32_t> taints;  // for each four bytes, if any were stored
  std::vector<std::byte> saved;       // from before the first write
};

class Area {
 public:
  Area(const Extent& memory, Space where) : extent(memory), space(where), local(where == Space::local) {}

  // Null unless it was among the last to be used.
  ShadowPage* recent_page(std::size_t number) const {
    const Recent& slot = recent_[number % recent_.size()];
    return slot.number == number ? slot.page : nullptr;
  }
  ShadowPage& page(std::size_t number);
  std::size_t page_count() const { return pages_.size(); }

  void save(std::size_t number, ShadowPage& page) const;
  void restore();
  // Of local memory, for the next work-group.
  void renew(std::byte poison);
  // Also brings the extent's written bytes up to date.
  Footprint conclude();

  const Extent extent;
  const Space space;
  const bool local;
  bool may_race = false;  // the kernel has an instruction that may write here

 private:
  struct Recent {
    std::size_t number = SIZE_MAX;
    ShadowPage* page = nullptr;
  };

  std::array<Recent, 256> recent_;
  std::unordered_map<std::size_t, std::unique_ptr<ShadowPage>> pages_;
};

// Narrows the page's cells to 1 << shift bytes.
void refine_cells(ShadowPage& page, unsigned shift);

}  // namespace accord::mock::exact
