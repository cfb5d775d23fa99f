#include "exact/engine/area.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace accord::mock::exact {
namespace {

static_assert(std::endian::native == std::endian::little);

// From this size, clearing a page table would cost more than mapping it.
constexpr std::size_t kMappedTable = 128 << 10;
constexpr std::uint64_t kLowBits = 0x0101010101010101;

void raise_flag(ShadowPage& page, const ByteSet::Bits& bits, bool where, ByteFlag flag) {
  for (std::size_t word = 0; word < bits.size(); ++word) {
    const std::uint64_t chosen = where ? bits[word] : ~bits[word];
    if (chosen == 0) continue;
    std::uint8_t* flags = &page.flags[64 * word];
    if (~chosen == 0) {
      for (unsigned i = 0; i < 64; ++i) flags[i] |= flag;
    } else {
      for (unsigned i = 0; i < 64; ++i) flags[i] |= (chosen >> i & 1) * flag;
    }
  }
}

// `common` has the flags of all the page's bytes.
ByteSet::Bits bytes_with(const ShadowPage& page, ByteFlag flag, std::uint8_t common) {
  ByteSet::Bits bits;
  if ((common & flag) != 0) {
    bits.fill(UINT64_MAX);
    return bits;
  }
  for (std::size_t at = 0; at < kPage; at += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &page.flags[at], 8);
    // The product gathers the lowest bit of each byte in the highest byte.
    reinterpret_cast<std::uint8_t*>(bits.data())[at / 8] =
        (eight >> std::countr_zero(unsigned{flag}) & kLowBits) * 0x0102040810204080 >> 56;
  }
  return bits;
}

}  // namespace

Area::Area(const Extent& memory, Space where)
    : extent(memory),
      space(where),
      local(where == Space::local),
      table_bytes_((memory.size / kPage + 1) * sizeof(void*)) {
  void* table = table_bytes_ < kMappedTable ? std::calloc(table_bytes_, 1)
                                            : mmap(nullptr, table_bytes_, PROT_READ | PROT_WRITE,
                                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (table == nullptr || table == MAP_FAILED) throw std::bad_alloc();
  table_ = static_cast<ShadowPage**>(table);
}

Area::~Area() {
  if (table_bytes_ < kMappedTable) {
    std::free(table_);
  } else {
    munmap(table_, table_bytes_);
  }
}

ShadowPage& Area::make_page(std::size_t number) {
  ShadowPage& page = *pages_.emplace_back(number, std::make_unique<ShadowPage>()).second;
  if (local) page.flags.fill(kUnwritten);
  if (extent.written != nullptr) raise_flag(page, extent.written->page(number), false, kUnwritten);
  if (extent.vacant) raise_flag(page, extent.vacant(number), true, kVacant);
  table_[number] = &page;
  return page;
}

void Area::save(std::size_t number, ShadowPage& page) const {
  page.saved.assign(extent.data + number * kPage, extent.data + std::min(extent.size, (number + 1) * kPage));
}

// Only the bytes that the kernel changed, since the host may be using their neighbours.
void Area::restore() {
  for (const auto& [number, page] : pages_) {
    for (std::size_t i = 0; i < page->saved.size(); ++i) {
      if ((page->flags[i] & (kWritten | kUpdated)) != 0) extent.data[number * kPage + i] = page->saved[i];
    }
  }
}

void Area::renew(std::byte poison) {
  std::fill_n(extent.data, extent.size, poison);
  for (const auto& [number, page] : pages_) {
    std::fill_n(page->flags.begin(), std::min(kPage, extent.size - number * kPage), kUnwritten);
    page->taints.clear();
  }
}

Touched Area::conclude() {
  Touched touched{extent.owner};
  for (const auto& [number, page] : pages_) {
    std::uint8_t present = 0, common = UINT8_MAX;
    for (const std::uint8_t flags : page->flags) {
      present |= flags;
      common &= flags;
    }
    for (const auto& [flag, set] : {std::pair{kRead, &touched.read},
                                    {kWritten, &touched.written},
                                    {kPeeked, &touched.peeked},
                                    {kUpdated, &touched.updated}}) {
      if ((present & flag) != 0) set->set_page(number, bytes_with(*page, flag, common));
    }
    if (!page->dirty || extent.written == nullptr) continue;
    ByteSet::Bits written{};
    if ((present & kUnwritten) != 0) written = bytes_with(*page, kUnwritten, common);
    for (std::uint64_t& word : written) word = ~word;
    extent.written->set_page(number, written);
  }
  return touched;
}

void refine_cells(ShadowPage& page, unsigned width) {
  std::vector<Cell> cells(kPage / width);
  for (std::size_t i = 0; i < cells.size() && !page.cells.empty(); ++i)
    cells[i] = page.cells[i * width / page.cell_width];
  page.cells = std::move(cells);
  page.cell_width = width;
}

}  // namespace accord::mock::exact
