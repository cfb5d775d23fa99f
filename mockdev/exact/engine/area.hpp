// What a launch knows of each byte of one allocation or variable. Pages are made when first touched, so a
// launch costs what it touches, however large its buffers are.
#pragma once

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
  unsigned cell_width = 0;  // as wide as the page's accesses allow, up to 8 bytes
  bool dirty = false;
  std::vector<Cell> cells;
  std::vector<std::uint32_t> taints;  // for each four bytes, if any were stored
  std::vector<std::byte> saved;       // from before the first write
  std::array<std::uint8_t, kPage> flags;
};

class Area {
 public:
  Area(const Extent& memory, Space where);
  ~Area();
  Area(const Area&) = delete;
  Area& operator=(const Area&) = delete;

  // By number, and null for those that were not touched.
  ShadowPage* const* page_table() const { return table_; }
  ShadowPage& make_page(std::size_t number);

  void save(std::size_t number, ShadowPage& page) const;
  void restore();
  // Of local memory, for the next work-group.
  void renew(std::byte poison);
  // Also brings the extent's written bytes up to date.
  Touched conclude();

  const Extent extent;
  const Space space;
  const bool local;
  bool may_race = false;  // the kernel has an instruction that may write here

 private:
  std::size_t table_bytes_;
  ShadowPage** table_;
  std::vector<std::pair<std::size_t, std::unique_ptr<ShadowPage>>> pages_;
};

// Narrows the page's cells to that many bytes.
void refine_cells(ShadowPage& page, unsigned width);

}  // namespace accord::mock::exact
